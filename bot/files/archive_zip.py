"""The zip that a large export comes in."""

import io
import zlib

from bot.ladder.refusal import Refusal


def is_zip(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def unzipped(data: bytes, limit: int) -> bytes:
    """The one file in a zip. Anything else, such as a workbook, is returned as it is."""
    if not is_zip(data):
        return data
    # Late, as it loads every compressor and few files are zips.
    import zipfile

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as packed:
            files = [
                each
                for each in packed.infolist()
                if not (each.is_dir() or each.filename.startswith("__MACOSX"))
            ]
            if len(files) != 1:
                return data
            if files[0].file_size > limit:
                raise Refusal(
                    f"Unzipped, the file is larger than {limit // 10**6} MB. Split it into several files."
                )
            # Only with these does zipfile stop unpacking at the size that it is asked for.
            if files[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise Refusal("That zip is packed in an unusual way. Unzip it, and use the file inside.")
            with packed.open(files[0]) as file:
                return file.read(files[0].file_size)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise Refusal(
            "That zip or workbook is damaged, or has a password. Save it again without one."
        ) from None


def fitted(name: str, data: bytes, limit: int) -> tuple[str, bytes]:
    """The file, zipped if it is too large as it is."""
    if len(data) > limit:
        import zipfile

        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(name, data)
        name, data = f"{name}.zip", packed.getvalue()
    if len(data) > limit:
        raise Refusal(
            "Even zipped, that is too large for Discord. Whoever hosts the bot can run topseed export."
        )
    return name, data
