"""The neutral event, the reducer that applies it, and the recorder that saves it."""
