"""Just enough of JVMS 4.7.16 to name the annotations on a declaration. The class library parses the rest."""

from jglass.classfile.pool import CONSTANT_UTF8, ConstantPool


def annotation_types(contents: bytes, pool: ConstantPool) -> list[str]:
    """Malformed annotations are no format error (JVMS 4.8), so the list simply ends at the damage."""
    types = []
    at = 2
    try:
        for _ in range(int.from_bytes(contents[:2])):
            index = contents[at] << 8 | contents[at + 1]
            if pool.tag(index) != CONSTANT_UTF8:
                break
            types.append(pool.utf8(index))
            at = _skip_pairs(contents, at + 2)
    except IndexError:
        pass
    return types


def _skip_pairs(contents: bytes, at: int) -> int:
    """Values nest without limit, so an explicit stack holds `[values left, bytes of name before each]`."""
    pending = [[contents[at] << 8 | contents[at + 1], 2]]
    at += 2
    while pending:
        level = pending[-1]
        if not level[0]:
            pending.pop()
            continue
        level[0] -= 1
        at += level[1]
        tag = chr(contents[at])
        at += 5 if tag in "e@" else 3
        if tag in "@[":
            pending.append([contents[at - 2] << 8 | contents[at - 1], 2 if tag == "@" else 0])
    return at
