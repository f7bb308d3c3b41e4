from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from inspector.core.model import Section
from inspector.display import clean
from inspector.widgets.bar_cells import Run, cells_of
from inspector.widgets.text_view import wrap


def test_a_boundary_falls_inside_a_cell():
    used, free = Run(250, Section.HISTORY), Run(750, state="free")
    cells = cells_of([used, free], 10)
    assert [cell.left for cell in cells] == [used] * 3 + [free] * 7
    assert (cells[2].right, cells[2].eighths) == (free, 4)


def test_a_tiny_section_gets_one_eighth():
    tiny = Run(1, Section.USER)
    cells = cells_of([Run(53_000, Section.HISTORY), tiny, Run(147_000, state="free")], 10)
    assert [cell.eighths for cell in cells if tiny in (cell.left, cell.right)] == [1]


@given(st.lists(st.integers(1, 10**6), min_size=1, max_size=29), st.integers(1, 200))
def test_the_bar_is_always_as_wide_as_asked(sizes, width):
    assert len(cells_of([Run(size) for size in sizes], width)) == width


@given(st.text("ab 中文🙂é", max_size=200), st.integers(2, 40))
def test_wrapping_loses_nothing_and_fits(line, width):
    rows = [line[start:end] for start, end in wrap(line, width)]
    assert "".join(rows) == line
    assert max(map(cell_len, rows)) <= width


def test_control_characters_become_visible():
    assert clean("a\x1b[2J\x9b\r\nb\rc\ud83d") == "a␛[2J�\nb␍c�"
