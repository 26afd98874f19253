"""Reads a published zip, within limits, and checks that it is whole."""

from collections import defaultdict
from hashlib import file_digest
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import msgspec

from arena.entries.code import hash_of
from arena.entries.members import MB
from arena.league.signing import is_signed
from arena.running.proof.record import FORMAT, RECORD, DoesNotFollow, Record, signed_text

MOST_BYTES = 20_000 * MB  # unpacked
MOST_RECORD_BYTES = 30 * MB
MOST_FILES = 200_000
MOST_PACKING = 200  # real moves shrink about 5 times, and a bot's own data may shrink more


class _AnyFormat(msgspec.Struct):
    format: int


def read_record(archive: ZipFile, path: Path) -> Record:
    if RECORD not in archive.namelist():
        raise DoesNotFollow(
            f"it has no {RECORD} at its top; use the zip as it was published, and not a new one"
        )
    infos = archive.infolist()
    unpacked = sum(info.file_size for info in infos)
    most = min(MOST_BYTES, 100 * MB + MOST_PACKING * path.stat().st_size)
    if len(infos) > MOST_FILES or unpacked > most or archive.getinfo(RECORD).file_size > MOST_RECORD_BYTES:
        raise DoesNotFollow(
            f"it unpacks to {unpacked / MB:,.0f} MB in {len(infos):,} files, which is too large"
        )
    if any(info.flag_bits & 1 or info.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for info in infos):
        raise DoesNotFollow("it has a password, or is not compressed as `arena publish` does it")
    if any(info.header_offset < 0 for info in infos):
        raise DoesNotFollow("it is damaged")
    text = _record_text(archive)
    if msgspec.json.decode(text, type=_AnyFormat).format not in range(1, FORMAT + 1):
        raise DoesNotFollow("it was written by a newer version of the arena; upgrade to check it")
    return msgspec.json.decode(text, type=Record)


def _record_text(archive: ZipFile) -> bytes:
    with archive.open(RECORD) as file:
        return file.read(MOST_RECORD_BYTES)


def check_files(archive: ZipFile, record: Record) -> None:
    names = [name for name in archive.namelist() if not name.endswith("/")]
    if len(set(names)) < len(names):
        raise DoesNotFollow("it has two files of one name")
    names.remove(RECORD)
    code: dict[str, dict[str, str]] = defaultdict(dict)
    for name in names:
        with archive.open(name) as file:
            if file_digest(file, "sha256").hexdigest() != record.files.get(name):  # type: ignore[call-overload]
                raise DoesNotFollow(f"{name} has been changed or added since it was published")
        if name.startswith("code/"):
            _, digest, path = name.split("/", 2)
            code[digest][path] = record.files[name]
    if missing := record.files.keys() - set(names):
        raise DoesNotFollow(f"{min(missing)} is missing")
    for digest, manifest in code.items():
        if hash_of(manifest) != digest:
            raise DoesNotFollow(f"the code in code/{digest} is not the code that played")


def check_signature(archive: ZipFile, record: Record) -> None:
    """For all that cannot be derived, such as names, withdrawals and the moves themselves."""
    if record.terms and not (
        record.public_key
        and record.signature
        and is_signed(record.public_key, signed_text(_record_text(archive)), record.signature)
    ):
        raise DoesNotFollow("it has been edited since the organiser, who drew its seal, signed it")
