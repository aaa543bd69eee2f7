"""The folder in which a service records: its size, and listing it."""

from serving import CLOSE, until
from stubs import replay


def names_in(folder):
    return {path.stem for path in folder.iterdir()}


def test_the_oldest_finished_transcripts_go_past_the_limit(serve, site, tmp_path, retake):
    neighbour = serve(folder=tmp_path)
    open_elsewhere, finished = neighbour.open(site.url), neighbour.open(site.url)
    neighbour.act(finished, CLOSE)
    until(lambda: neighbour.recorded(finished).end)
    folder = neighbour.folder
    old = [f"2020010{day}-000000-000-0123456789abcdef" for day in (1, 2, 3)]
    for name in [*old, "kept"]:
        (folder / f"{name}.retake").write_bytes(bytes(1_000_000))

    retake("mcp", "--dir", folder, "--max-dir-size", "2.5MB")
    assert names_in(folder) == {open_elsewhere, finished, old[2], "kept"}

    tight = serve("--max-dir-size", "1kb")
    sessions = [tight.run({"launch": {"url": site.url}})[0].session_id for _ in range(2)]
    until(lambda: names_in(tight.folder) == {sessions[1]})
    retake("mcp", "--dir", folder, "--max-dir-size", "1")
    assert names_in(folder) == {open_elsewhere, "kept"}
    assert "such as 500MB" in retake("serve", "--max-dir-size", "much", status=2).stderr


def test_later_pages_go_on_in_the_first_pages_listing(serve):
    service = serve()
    for name in "abcde":
        (service.folder / f"{name}.retake").touch()

    def page(token):
        listed = service.replay.ListTranscripts(replay.ListTranscriptsRequest(page_size=2, page_token=token))
        return "".join(summary.name[0] for summary in listed.transcripts), listed.next_page_token

    names, token = page("")
    (service.folder / "cc.retake").touch()
    (service.folder / "b.retake").unlink()
    assert (names, page(token)) == ("ed", ("c", "b.retake"))
    assert page("b.retake") == ("a", "")
    assert page(token) == ("cc", "c.retake"), "a token that is used again reads the folder again"
