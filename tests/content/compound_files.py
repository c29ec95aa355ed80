"""Builders of OLE compound files: Word 97 documents and Outlook messages."""

import struct

SECTOR_SIZE, MINI_SECTOR_SIZE, END_OF_CHAIN = 512, 64, -2


def append_chain(data, sectors, table, sector_size):
    """Append `data` to `sectors` and its chain to `table`. Return the first sector's index."""
    start, count = len(table), -(-len(data) // sector_size)
    if not count:
        return END_OF_CHAIN
    table += [*range(start + 1, start + count), END_OF_CHAIN]
    sectors += data.ljust(count * sector_size, b"\0")
    return start


def build_compound_file(tree):
    """Return a file of under 64 kB. In `tree`, bytes are a stream and a dict is a storage."""
    sectors, table, mini_sectors, mini_table = bytearray(), [-3], bytearray(), []
    entries = [["Root Entry", 5, -1, -1, 0, 0]]  # name, type, sibling, child, start, size

    def add_children(parent, children):
        for name in sorted(children, key=lambda name: (len(name), name.upper()), reverse=True):
            value, entry = children[name], [name, 1, parent[3], -1, 0, 0]
            parent[3] = len(entries)
            entries.append(entry)
            if isinstance(value, dict):
                add_children(entry, value)
                continue
            if len(value) < 4096:
                start = append_chain(value, mini_sectors, mini_table, MINI_SECTOR_SIZE)
            else:
                start = append_chain(value, sectors, table, SECTOR_SIZE)
            entry[1], entry[4:] = 2, (start, len(value))

    def append_stream(data):
        return append_chain(data, sectors, table, SECTOR_SIZE)

    add_children(entries[0], tree)
    entries[0][4:] = append_stream(mini_sectors), len(mini_sectors)
    mini_table_start = append_stream(struct.pack(f"<{len(mini_table)}i", *mini_table))
    directory = b"".join(
        struct.pack("<64sHBBi", name.encode("utf-16-le"), 2 * len(name) + 2, entry_type, 1, -1)
        + struct.pack("<ii36xiQ", *links)
        for name, entry_type, *links in entries
    )
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack("<16x5H10x", 0x3E, 3, 0xFFFE, 9, 6)
    header += struct.pack("<4i", 1, append_stream(directory), 0, 4096)
    header += struct.pack("<5i", mini_table_start, -(-len(mini_table) // 128), END_OF_CHAIN, 0, 0)
    table_sector = struct.pack(f"<{len(table)}i", *table).ljust(SECTOR_SIZE, b"\xff")
    return header.ljust(SECTOR_SIZE, b"\xff") + table_sector + sectors


def build_doc(text, *, is_encrypted=False):
    text_offset, data = 1024, text.encode("utf-16-le")
    piece_table = struct.pack("<BIIIHIH", 2, 16, 0, len(text), 0, text_offset, 0)
    header = bytearray(text_offset)
    struct.pack_into("<HH6xH", header, 0, 0xA5EC, 0xC1, 0x0100 * is_encrypted)
    for offset, value in {0x20: 14, 0x3E: 22, 0x4C: len(text), 0x98: 93, 0x1A6: 21}.items():
        struct.pack_into("<H", header, offset, value)
    return build_compound_file({"WordDocument": bytes(header) + data, "0Table": piece_table})


def build_property_streams(properties):
    """Map property identifiers to streams: str is Unicode, bytes binary, and a dict an object."""
    types = {str: 0x001F, bytes: 0x0102, dict: 0x000D}
    return {
        f"__substg1.0_{property_id:04X}{types[type(value)]:04X}": (
            value.encode("utf-16-le") if isinstance(value, str) else value
        )
        for property_id, value in properties.items()
    }


def build_message_storage(subject, body="", attachments=None, properties=None):
    storage = build_property_streams(
        {0x001A: "IPM.Note", 0x0037: subject, 0x1000: body, **(properties or {})}
    )
    for index, (name, data) in enumerate((attachments or {}).items()):
        storage[f"__attach_version1.0_#{index:08X}"] = build_property_streams(
            {0x3707: name, 0x3701: data}
        )
    return storage | {"__properties_version1.0": bytes(32)}
