import os
import subprocess
import sys

DRAW = """
import hashlib, os
from havilering.results.documents import Chart, Series
from havilering.views.drawing.plots import picture_of
chart = Chart("name", "Title", "Sentence", "x", "y", (Series("one", {1: 2.0, 2: 3.0}),))
print(hashlib.sha256(picture_of(chart, "svg") + picture_of(chart, "png")).hexdigest())
import matplotlib
print(matplotlib.rcParams["text.usetex"], matplotlib.get_backend(auto_select=False), os.environ.get("MPLBACKEND"))
"""


def drawn(folder, **settings):
    environment = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"} | settings
    done = subprocess.run([sys.executable, "-c", DRAW], cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_charts_neither_depend_on_the_users_settings_nor_change_them(tmp_path):
    digest, *_ = drawn(tmp_path)
    (tmp_path / "matplotlibrc").write_text("text.usetex: True\nfont.size: 30\nsavefig.bbox: tight\n")
    assert drawn(tmp_path, MPLBACKEND="pdf") == [digest, "True", "pdf", "pdf"]
    notebook = "module://matplotlib_inline.backend_inline"
    assert drawn(tmp_path, MPLBACKEND=notebook)[::3] == [digest, notebook]
