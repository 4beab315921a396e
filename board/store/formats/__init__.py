"""Reading a file that this release did not write: migrations, and the whole check of a shape."""
