"""Modified UTF-8 (JVMS 4.4.7): NUL takes two bytes, and each half of a surrogate pair is encoded by itself."""


def decode(data: bytes) -> str:
    """Pairs of surrogates become one character and lone ones survive. Raises UnicodeDecodeError on malformed bytes."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        halves = data.replace(b"\xc0\x80", b"\0").decode("utf-8", "surrogatepass")
        return halves.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")


def encode(text: str) -> bytes:
    if not text.isascii():
        text = "".join(map(chr, memoryview(text.encode("utf-16", "surrogatepass")).cast("H")[1:]))
    return text.encode("utf-8", "surrogatepass").replace(b"\0", b"\xc0\x80")
