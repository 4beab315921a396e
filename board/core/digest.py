from zlib import crc32


def digest(text: str) -> str:
    """Eight hex digits that tell texts apart. No defence against someone who picks the text."""
    return f"{crc32(text.encode(errors='replace')):08x}"
