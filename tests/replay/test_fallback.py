"""--fallback gives a single-page application's page to the commands that take --serve."""

import yaml


def test_a_single_page_application_is_served_again(retake, tmp_path):
    (tmp_path / "dist").mkdir()
    (tmp_path / "dist/index.html").write_text("<h1>Orders</h1>")
    (tmp_path / "app.yaml").write_text("serve: {folder: dist, fallback: index.html}\nsteps:\n  - launch: /orders/7\n")
    retake("record", "app.yaml", "-o", "run.retake")
    served = ["--serve", "dist", "--fallback", "index.html"]
    retake("replay", "run.retake", *served)
    retake("export", "run.retake", "--flow", "-o", "again.yaml", *served)
    assert yaml.safe_load((tmp_path / "again.yaml").read_text())["serve"]["fallback"] == "index.html"

    assert "needs --serve" in retake("replay", "run.retake", "--fallback", "index.html", status=2).stderr
    for page in ("absent.html", "../app.yaml"):
        assert "no file" in retake("replay", "run.retake", "--serve", "dist", "--fallback", page, status=2).stderr
