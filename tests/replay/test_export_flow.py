import yaml


def test_the_flow_repeats_the_run_and_asks_for_its_secret(record, retake, site, tmp_path):
    record({"click": "350,50"}, "#word", {"type": {"env": "WORD"}}, {"wait": "1s"}, env={"WORD": "swordfish"})
    assert "set SECRET_1" in retake("export", "run.retake", "--flow", "-o", "again.yaml").stderr
    text = (tmp_path / "again.yaml").read_text()
    assert "swordfish" not in text
    assert "#count" in text
    flow = yaml.safe_load(text)
    assert set(flow) == {"viewport", "time", "seed", "steps"}
    assert flow["steps"] == [{"launch": site.url}, {"click": "350,50"}, {"click": {"selector": "#word"}},
                             {"type": {"env": "SECRET_1"}}, {"wait": "1s"}]

    retake("record", "again.yaml", "-o", "again.retake", env={"SECRET_1": "swordfish"})
    for name in ["run", "again"]:
        retake("export", f"{name}.retake", "-o", name)
    assert (tmp_path / "again/005.png").read_bytes() == (tmp_path / "run/005.png").read_bytes()


def test_a_served_run_falls_back_on_its_transcript(retake, tmp_path):
    (tmp_path / "index.html").write_text("<script>console.log('served')</script>")
    (tmp_path / "run.yaml").write_text("serve: .\nsteps:\n  - launch: /index.html\n")
    retake("record", "run.yaml", "-o", "run.retake")
    (tmp_path / "index.html").unlink()
    assert "--serve" in retake("export", "run.retake", "--flow", "-o", "out/again.yaml").stderr
    retake("record", "out/again.yaml", "-o", "again.retake")
    assert "served" in retake("inspect", "again.retake", "--json").stdout
