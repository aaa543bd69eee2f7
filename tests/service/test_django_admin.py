"""A model that sees no picture does a task in Django's admin."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from agent import ref
from leaks import files_with

PASSWORD = "c0rrect-horse"


@pytest.fixture
def admin(root, tmp_path):
    command = [sys.executable, "-B", root / "tests/service/django_admin.py", tmp_path / "site.db", PASSWORD]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        server.url = server.stdout.readline().strip()
        yield server
        server.terminate()


def test_a_user_joins_a_new_group_by_outlines_alone(start_agent, admin, retake, monkeypatch, tmp_path):
    monkeypatch.setenv("ADMIN_PASSWORD", PASSWORD)
    agent = start_agent("--no-screenshots", "--secret", "ADMIN_PASSWORD")
    replies = []

    def act(action, **arguments):
        replies.append(agent.act(action, **arguments))
        assert [part["type"] for part in agent.content] == ["text"]
        return replies[-1]

    login = act("launch", url=admin.url)
    act("fill", ref=ref(login, 'textbox "Username:"'), text="admin")
    act("fill", ref=ref(login, 'textbox "Password:"'), secret_name="ADMIN_PASSWORD")
    home = act("click", ref=ref(login, 'button "Log in"'))
    form = act("click", ref=ref(home.split('"Groups"')[1], 'link "Add"'))
    act("fill", ref=ref(form, 'textbox "Name:"'), text="Editors")
    act("click", ref=ref(act("outline", text="Can change user"), "option"), count=2)
    groups = act("click", role="button", name="Save")
    assert "was added successfully" in groups

    users = act("click", ref=ref(groups, 'link "Users"'))
    assert "user77" not in users and "px more below" in users
    act("click", ref=ref(act("outline", text="user77"), 'link "user77"'))
    assert "[checked]" in act("click", role="checkbox", name="Staff status")
    act("click", role="option", name="Editors", count=2)
    assert "was changed successfully" in act("click", role="button", name="Save")
    act("close")

    with closing(sqlite3.connect(tmp_path / "site.db")) as database:
        assert database.execute("""select username, is_staff, auth_group.name, codename from auth_user
            join auth_user_groups on user_id = auth_user.id join auth_group on auth_group.id = auth_user_groups.group_id
            join auth_group_permissions on auth_group_permissions.group_id = auth_group.id
            join auth_permission on auth_permission.id = permission_id""").fetchall() == [
            ("user77", 1, "Editors", "change_user")]
    assert max(map(len, replies)) < 6000
    assert files_with(PASSWORD, tmp_path / "runs") == []
    admin.terminate()
    admin.wait()
    retake("replay", *tmp_path.glob("runs/*.retake"), "--exact")
