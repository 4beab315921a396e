TYPE_CHECKING = False
if TYPE_CHECKING:
    from pydantic_core import ValidationError


class BoardError(Exception):
    """A failure that the person can mend. Its text is one line that names the cause."""


class BusyError(BoardError):
    """Another process kept a lock, or kept changing a file, for too long."""


def damaged(path: str, field: str) -> BoardError:
    return BoardError(f"{path} is damaged at {field}")


def reason_of(error: Exception) -> str:
    """An error in words, without Python's spelling of it."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error) or type(error).__name__


def problems_in(error: "ValidationError") -> str:
    """The first few, each after the field that it is in."""
    return "; ".join(
        f"{'.'.join(map(str, problem['loc']))}: {problem['msg'].removeprefix('Value error, ')}"
        for problem in error.errors()[:3]
    )
