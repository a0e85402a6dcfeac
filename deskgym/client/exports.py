"""Write an export to disk as it streams in."""

import base64
import hashlib
import json
from collections.abc import AsyncGenerator
from contextlib import aclosing
from pathlib import Path
from typing import Any

from deskgym.errors import BadInput, ServerError


async def save(lines: AsyncGenerator[str, None], out: Path) -> int:
    """The file appears only when it is whole, so a refusal or a broken stream leaves an older one alone."""
    draft, count = out.with_name(f"{out.name}.part"), 0
    try:
        with draft.open("wb") as file:
            async with aclosing(lines):
                async for line in lines:
                    if not line:
                        break
                    row = json.loads(line)
                    if "images" in row:
                        row["images"] = _saved(row["images"], out.resolve().with_name(f"{out.stem}-images"))
                    file.write(f"{json.dumps(row)}\n".encode())
                    count += 1
                else:
                    raise ServerError("The export broke off. The server's log has the cause.")
        draft.replace(out)
    except OSError as error:
        raise BadInput(f"{out} can't be written: {error.strerror}.") from None
    finally:
        draft.unlink(missing_ok=True)
    return count


def _saved(images: Any, folder: Path) -> Any:
    if isinstance(images, list):
        return [_saved(each, folder) for each in images]
    content = base64.b64decode(images.partition(",")[2])
    path = folder / f"{hashlib.sha256(content).hexdigest()[:24]}.jpg"
    folder.mkdir(exist_ok=True)
    path.write_bytes(content)
    return str(path)
