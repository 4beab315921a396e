"""Text, the terminal board and the page. A view draws the listing and decides nothing."""
