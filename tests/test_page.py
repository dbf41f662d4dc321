import ipywidgets
import pytest
from bs4 import BeautifulSoup
from matplotlib.figure import Figure

from grnbook import page


@pytest.fixture
def shown(monkeypatch):
    """What a notebook in Jupyter would display."""
    displayed = []
    monkeypatch.setenv("JPY_PARENT_PID", "1")
    monkeypatch.setattr(page, "display", displayed.append)
    return displayed


def test_controls_start_at_the_defaults_and_redraw_the_figure(shown):
    calls = []

    def draw(width=2.0, title="b"):
        calls.append((width, title))
        figure = Figure((width, 1))
        figure.subplots().set_title(title)
        return figure

    page.explore(draw, "A caption.", 'An "empty" <plot>.', width=(1.0, 5.0, 0.5), title=["a", "b"])
    slider, menu, picture = shown[0].children
    narrow = BeautifulSoup(picture.value, "html.parser").img
    slider.value, menu.value = 4.0, "a"
    wide = BeautifulSoup(picture.value, "html.parser").img
    assert calls == [(2.0, "b"), (4.0, "b"), (4.0, "a")]
    assert int(wide["width"]) > int(narrow["width"]) and wide["alt"] == 'An "empty" <plot>.'
    assert not any(isinstance(part, ipywidgets.Output) for part in shown[0].children)


def test_a_figure_that_cannot_be_drawn_fails_its_cell(shown):
    with pytest.raises(ZeroDivisionError):
        page.explore(lambda gap=0.0: 1 / gap, "A caption.", "Nothing.", gap=(0.0, 1.0))
