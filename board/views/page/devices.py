"""The devices that may use the page through the person's proxy, and the codes that admit one.

The file holds no key and no code. Keys are derived from the page's secret.
"""

import hashlib
import secrets
import time
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, fields

from agent_board.board.core.cleaning import clean
from agent_board.board.core.errors import BoardError
from agent_board.board.core.times import LAST_TIME, MINUTE
from agent_board.board.store.records import read_record, record_bytes
from agent_board.board.system import files
from agent_board.board.system.locks import Lock
from agent_board.board.system.paths import Paths

CODE_SECONDS = 5 * MINUTE
# Twelve of Crockford's base 32 digits: 60 bits that can be read off a screen and typed.
_DIGITS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_MISREAD = str.maketrans("OIL", "011")
_NAME_LENGTH = 60
_LOCK_SECONDS = 10


@dataclass
class Device:
    id: str
    name: str
    page_url: str  # A browser keeps a key for one origin.
    paired_at: float
    connected_at: float


@dataclass
class _Offer:
    device_id: str
    name: str
    code_digest: str
    made_at: float

    def is_open(self) -> bool:
        """A clock that is put back must not prolong it."""
        return abs(time.time() - self.made_at) < CODE_SECONDS


@dataclass
class _Content:
    devices: list[Device]
    offers: list[_Offer]


def _check(entry: Device | _Offer) -> None:
    """By hand, since importing pydantic would be most of the time of `agent-board devices`."""
    for field in fields(entry):
        value = getattr(entry, field.name)
        if not (0 <= value < LAST_TIME if field.type is float else isinstance(value, str)):
            raise TypeError(field.name)


class Devices:
    def __init__(self, paths: Paths) -> None:
        self._file = f"{paths.data}/page/devices.json"

    def listed(self) -> list[Device]:
        return self._read().devices

    def find(self, device_id: str) -> Device | None:
        return next((each for each in self.listed() if each.id == device_id), None)

    @contextmanager
    def offering(self, name: str) -> Iterator[tuple[str, str]]:
        """A code, which the block's end withdraws, and the id that its device will have."""
        code = "-".join("".join(secrets.choice(_DIGITS) for _ in range(4)) for _ in range(3))
        offer = _Offer(secrets.token_hex(4), name, _digest(code), time.time())
        with self._editing() as content:
            content.offers.append(offer)
        try:
            yield code, offer.device_id
        finally:
            with self._editing() as content:
                content.offers = [each for each in content.offers if each != offer]

    def is_offered(self, device_id: str) -> bool:
        return any(each.device_id == device_id for each in self._read().offers)

    def pair(self, code: str, name: str, page_url: str) -> Device | None:
        """Uses the code up. `name` is the device's own, for when the person gave it none."""
        digest = _digest(code)
        offer = next((each for each in self._read().offers if each.code_digest == digest), None)
        if not offer:  # So a stranger's guesses never hold the lock.
            return None
        with self._editing() as content:
            if offer not in content.offers:
                return None
            name, now = clean(offer.name or name, limit=_NAME_LENGTH), time.time()
            content.offers.remove(offer)
            content.devices.append(Device(offer.device_id, name, page_url, now, now))
            return content.devices[-1]

    def note_connection(self, device_id: str) -> None:
        with self._editing() as content:
            for device in content.devices:
                if device.id == device_id:
                    device.connected_at = time.time()

    def revoke(self, device_ids: list[str]) -> None:
        with self._editing() as content:
            content.devices = [each for each in content.devices if each.id not in device_ids]

    def _read(self) -> _Content:
        try:
            record = read_record("devices", self._file) or {}
            content = _Content(
                [Device(**each) for each in record.get("devices", ())],
                [_Offer(**each) for each in record.get("offers", ())],
            )
            for entry in content.devices + content.offers:
                _check(entry)
        except (BoardError, TypeError):
            raise BoardError(
                f"{self._file} is damaged, or from a newer agent-board, so no device can connect; "
                "delete it and pair them again"
            ) from None
        content.offers = [each for each in content.offers if each.is_open()]
        return content

    @contextmanager
    def _editing(self) -> Iterator[_Content]:
        with Lock(f"{self._file}.lock", _LOCK_SECONDS):
            yield (content := self._read())
            data = record_bytes("devices", asdict(content))
            files.replace(self._file, data, durable=True)  # A power cut must revive no device.


def _digest(code: str) -> str:
    """Case, dashes, spaces, look-alike letters and a keyboard's full-width forms do not count."""
    typed = unicodedata.normalize("NFKC", code).upper().translate(_MISREAD)
    return hashlib.sha256("".join(filter(str.isalnum, typed)).encode()).hexdigest()
