"""Files as transfers, editors and failing disks leave them."""

from hypothesis import strategies as st

_SPLINTERS = st.sampled_from(
    [b"\0", b'"', b"'", b"\n", b"\r", b",", b";", b"{", b"}", b"[", b"]", b"<", b"#", b"@",
     b"\xff", b"---", b"\\",
     b"NaN", b"1e999", b"-1", b"1/0", b"9" * 400, b"\\ud800", b"&#0;", "½²".encode(), b"null", b"[" * 2000]
)  # fmt: skip


@st.composite
def damaged(draw, content):
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(content)))
        end = start + draw(st.sampled_from([0, 0, 1, 3, 20, len(content)]))
        content = content[:start] + draw(_SPLINTERS | st.binary(max_size=3)) + content[end:]
    return content
