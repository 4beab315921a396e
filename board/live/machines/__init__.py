"""Other machines: following and answering their boards over ssh."""
