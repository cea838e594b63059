import re
from html import unescape

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from anchorlab.viewmodel.chat.markdown import MarkdownStream, render

PIECES = [
    *["word ", "两个字", "\n", "\n", "\n\n", "\r\n", "  ", "    ", "\t", "- ", "* ", "1. ", "2) ", "> ", "# "],
    *["**", "*", "_", "`", "~~", "```", "```python\n", "~~~\n", "def f(x):", "\\", "&amp;", "<b>", "List<int>"],
    *["---", "===", "| a | b |\n", "|---|:-:|\n", "|"],
    *["[text]", "(https://example.com)", "(javascript:x)", "![](file:///a)", "[a]: b\n"],
    *["- [ ] ", "<br>", "www.a.b", "a@b.cd", "$", "x^{", "}", "\\(", "\\)", "（", "\ufdd0"],
    *["$$\n", "\\[\n", "\\]"],
]
documents = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)
seeded = settings(max_examples=300, derandomize=True, deadline=None, database=None)
SAFE_TAG = re.compile(
    r"</?(p|br|hr|h[1-6]|ul|ol|li|blockquote|pre|code|span|sub|sup|em|strong|s|a|table|thead|tbody|tr|th|td)"
    r'( (class|start|align)="[\w ]+"| href="(https?://|mailto:)[^"]*"| title="[^"]*")*>'
)


def words(blocks):
    return unescape(re.sub(r"<[^>]*>", "", "".join(blocks))).strip()


@seeded
@given(documents, st.integers(1, 9))
@example("`open\n- ---\n\n1.   > ", 1)
@example("`open\n\n~~~\n~~~\n```py", 1)
def test_streamed_markdown_equals_a_full_render_after_every_chunk(text, chunk):
    stream = MarkdownStream()
    for end in [*range(0, len(text), chunk), len(text)]:
        assert stream.render(text[:end]) == render(text[:end], provisional=True)


@seeded
@given(documents, st.booleans())
def test_only_known_tags_come_out(text, provisional):
    assert "<" not in SAFE_TAG.sub("", "".join(render(text, provisional=provisional)))


def test_a_finished_reply_looks_the_same_before_and_after_its_commit():
    text = "# Plan\n\n1. **One** and `two`\n2. [Map](https://example.com)\n\n"
    text += "| a | b |\n|---|---|\n| 1 | 2 |\n\n```py\nx = 1\n```\n\nDone."
    assert MarkdownStream().render(text) == render(text)


@pytest.mark.parametrize(
    ("half", "html"),
    [
        ("A **bold", "<p>A <strong>bold</strong></p>"),
        ("A **", "<p>A</p>"),
        ("Run `ls -", "<p>Run <code>ls -</code></p>"),
        ("See [the map](https://exa", "<p>See the map</p>"),
        ("Title\n-", "<p>Title</p>"),
        ("2 * 3 is", "<p>2 * 3 is</p>"),
    ],
)
def test_half_a_construct_is_shown_as_what_it_will_be(half, html):
    assert render(half, provisional=True) == (html,)


def test_a_table_is_a_table_from_its_first_row():
    assert render("| Day | Plan |\n|--", provisional=True)[0].startswith("<table>")


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "List<int> comes first",
        "![](file:///etc/hostname)",
        "[click](javascript:alert(1))",
        "👩‍👩‍👧‍👦 שלום עולם",
        "x" * 60_000,
    ],
    ids=range(6),
)
def test_awkward_text_stays_text(text):
    assert words(render(text)) == text
    assert "<a" not in "".join(render(text))


def test_code_is_highlighted_and_a_long_listing_keeps_every_line():
    code = "".join(f"def f{number}():\n    return {number}\n\n" for number in range(100))
    blocks = render(f"```python\n{code}```")
    assert len(blocks) > 1
    assert '<span class="keyword">def</span>' in blocks[0]
    assert words(blocks).split() == code.split()


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("**要点：**早点去，看**“日出”**吧", "<strong>要点：</strong>早点去，看<strong>“日出”</strong>吧"),
        ("预算是**¥80,000**。", "预算是<strong>¥80,000</strong>。"),
        ("*（注）*后文", "<em>（注）</em>后文"),
        ("**스크립트(script)**는", "<strong>스크립트(script)</strong>는"),
        ("- [ ] Pack\n- [x] Book", '<li class="task">✅ Book</li>'),
        ("| a |\n|-|\n| one<br>two |", "one<br>\ntwo"),
        ("Write <br> for a break", "Write &lt;br&gt; for"),
        ("见https://example.com/a_b_，然后", '见<a href="https://example.com/a_b">https://example.com/a_b</a>_，然后'),
        ("(www.example.com), main.py", '(<a href="https://www.example.com">www.example.com</a>), main.py'),
        (r"john\_doe@x.com.", '<a href="mailto:john_doe@x.com">john_doe@x.com</a>.'),
        (r"\(a_1\)", "a<sub>1</sub>"),
        (r"$$x^{n+1} = \frac{a+b}{2} < \pi$$", "x<sup>n+1</sup> = (a+b)/2 &lt; π"),
        (r"\[\sqrt{x}\]", "√(x)"),
        ("So:\n$$\nx^2\n- 1\n=\ny\n$$\n- next", "x<sup>2</sup> - 1 = y</span></p><ul><li>next"),
        ("- So:\n  \\[\n  x_1\n\n  + y\n  \\]", "x<sub>1</sub> + y</span>"),
        ("$$ is mid-range\n- cheap", "<li>cheap"),
        (r"\(a \times b = 5% \pm \binom{n}{k}\)", "a × b = 5% ± C(n, k)"),
        ("2*3*4, (1+2)*3*(4), 2**3**2, *2*", "2*3*4, (1+2)*3*(4), 2**3**2, <em>2</em>"),
        ("ราคา**(พิเศษ)**วันนี้", "<strong>(พิเศษ)</strong>"),
        (r"\(\frac{a\)", r"<code>\frac{a</code>"),
        (r"See \[1\] and \[a\_b\]", "See [1] and [a_b]"),
        ("$5 and $10, or $5-$10, or **$5** to **$10**", "$5 and $10, or $5-$10, or <strong>$5</strong> to <strong>$10"),
    ],
)
def test_text_reads_as_it_was_meant(text, html):
    assert html in "".join(render(text))


@pytest.mark.parametrize("columns", [30, 256])
def test_a_table_of_short_rows_has_no_more_cells_than_characters(columns):
    table = "|" + "h|" * columns + "\n|" + "-|" * columns + "\n" + "|row\n" * 1_000
    html = "".join(render(table))
    assert (html.count("<td") + html.count("<th ") < len(table), html.count("row")) == (True, 1_000)


def test_a_long_table_repeats_its_header_and_streams_like_any_text():
    table = "| Day | Plan |\n|---|---|\n" + "".join(f"| {day} | rest |\n" for day in range(70))
    assert [block.count("<tr>") for block in render(table)] == [31, 31, 11]
    assert words(render(f"```\n{table}```")).split() == table.split()
    stream = MarkdownStream()
    for end in range(0, len(table), 7):
        assert stream.render(table[:end]) == render(table[:end], provisional=True)


def test_marks_reach_across_the_sentences_of_a_long_paragraph():
    sentences = "One more sentence. " * 200
    joined = "".join(render(f"{sentences}**{sentences}End** {sentences}")).replace('</p><p class="continued">', "")
    assert joined == f"<p>{sentences}<strong>{sentences}End</strong> {sentences.strip()}</p>"


@pytest.mark.parametrize("unit", ["One more sentence. ", "word ", "还有一句话。"])
def test_a_token_changes_only_the_last_piece_of_a_very_long_paragraph(unit):
    text = unit * (20_000 // len(unit))
    blocks, earlier = render(text), render(text[:15_000], provisional=True)
    assert max(map(len, blocks)) < 4_500
    assert blocks[: len(earlier) - 1] == earlier[:-1]
    assert re.sub("<.*?>", "", "".join(blocks)) == text.strip()
