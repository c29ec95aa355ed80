"""Detection and removal of the copy markers that browsers and file managers add to names."""

import re
from unicodedata import normalize
from urllib.parse import unquote

# The word for "copy" in the translations of Explorer, Finder, GNOME Files and Google Drive.
_UNSPACED_COPY_WORD = "สำเนา|คัดลอก|コピー|복사본|사본|副本|拷贝|拷貝|複本|複製|复件"
_COPY_WORD = (
    "(?:copy|kopie|copie|copia|cópia|còpia|kopia|kopi|kopio|kópia|kopija|kopya|kopyası|koopia"
    "|másolat|másolata|afrit|salinan|bản sao|копия|копія|копија|копие|көшірме|αντίγραφο"
    f"|עותק|نسخة|نسخه|کپی|कॉपी|प्रतिलिपि|{_UNSPACED_COPY_WORD})"
)
# A four-digit number is a year, and "copy" needs a separator: `Photocopy` is not a copy.
_NUMBER_SUFFIX = r" ?[(（]\d{1,3}[)）]"
_COPY_SUFFIX = (
    rf"(?: [-–—] | |_(?=[副拷複])|的|の){_COPY_WORD}(?: ?\d{{1,3}})?"
    rf"| ?[(（](?:another |\d+\w\w )?{_COPY_WORD}(?: ?\d{{1,3}})?[)）]"
)
_REMOVABLE_MARKER_PATTERN = rf"(?i)(?:{_NUMBER_SUFFIX}|{_COPY_SUFFIX})$|^(?:copy of |复件 )"
# Broader than _REMOVABLE_MARKER_PATTERN, because it only ranks identical files: `Copia de
# seguridad` must not be renamed.
_COPY_MARKER_PATTERN = (
    rf"(?i)(?<![^\W_]){_COPY_WORD}(?![^\W\d_])|{_UNSPACED_COPY_WORD}"
    r"|\.sync-conflict-|[(（][^()]*(?:conflict|konflikt|conflit|конфликт|冲突|衝突|競合|충돌)"
    r"|[_.-]conflict(?![a-z])|(?:~|\.(?:bak|orig|old))$"
)
_BACKUP_DIRECTORY_PATTERN = (
    r"(?i)[@#$~_.]*(?:(?:network ?)?recycled?(?:[ ._-]?bin)?(?: ?\d| - .*)?|trash(?:es|box|-\d+)?"
    r"|trash ?(?:can|bin)|(?:recently )?deleted(?: items| files)?|papierkorb|corbeille|papelera"
    r"|cestino|lixeira|prullenbak|kosz|корзина|回收站|资源回收筒|資源回收筒|废纸篓|ゴミ箱|ごみ箱|휴지통"
    r"|snap(?:shot)?s?|快照|(?:previous |old |files_|st)?versions|历史版本|file ?history"
    r"|files_trashbin|sync ?archive|(?:sync[ _-]?)?conflicts?|conflictanddeleted|timeshift)"
    r"|@?gmt[-+_]\d.*|zfs-auto-snap.*|[@#].*(?:recycle|snap|trash|version).*"
)


def count_copy_markers(name: str) -> int:
    """Count the parts of `name` that mark a copy, a sync conflict or an editor's backup."""
    return len(re.findall(_COPY_MARKER_PATTERN, normalize("NFC", name)))


def is_backup_or_copy_directory_name(name: str) -> bool:
    """Return whether `name` denotes a recycle, snapshot, version or copied directory."""
    return bool(re.fullmatch(_BACKUP_DIRECTORY_PATTERN, name) or count_copy_markers(name))


def strip_copy_markers(stem: str) -> str:
    """Remove copy markers and percent escapes: `Copy of my%20plan (1)` returns `my plan`."""
    while True:
        stripped = re.sub(r"(%[0-9a-fA-F]{2})+", _decode_percent_escapes, stem)
        stripped = re.sub(_REMOVABLE_MARKER_PATTERN, "", re.sub(" {2,}", " ", stripped).strip())
        if stripped == stem or not stripped or stripped[0] == ".":
            return stem
        stem = stripped


def _decode_percent_escapes(escapes: re.Match[str]) -> str:
    """Decode `escapes`, unless the result is invalid in a file name (`50%effort`, `a%2Fb`)."""
    decoded = unquote(escapes[0])
    return (
        decoded
        if decoded.isprintable() and not re.search(r'[\ufffd/\\:*?"<>|]', decoded)
        else escapes[0]
    )
