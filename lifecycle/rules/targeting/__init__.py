"""Which Story or Epic a request is about."""
