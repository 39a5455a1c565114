"""Who the server answers, and which files it touches."""

import http.client
import json
import socket
import struct

import psutil
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect


def status(server, path, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)
    connection.request("GET", path, headers=headers)
    return connection.getresponse().status


def open_socket(server, token=None, **options):
    token = token or server.address.partition("=")[2]
    return connect(f"ws://127.0.0.1:{server.port}/{token}/socket", proxy=None, **options)


def ask(link, request, **arguments):
    """The reply, and the last state of the project that came before it."""
    link.send(json.dumps({"id": 1, "name": request, "arguments": arguments}))
    messages = {}
    while "reply" not in messages:
        data = link.recv(timeout=30)
        message = json.loads(data[4 : 4 + struct.unpack_from("<I", data)[0]])
        messages[message["type"]] = message
    return messages["reply"], messages.get("project")


def test_it_answers_only_its_own_page_with_the_token(shared_server):
    server = shared_server
    token = server.address.partition("=")[2]
    assert status(server, f"/?token={token}") == 200
    assert status(server, f"/{token}/results.csv", Host=f"localhost:{server.port}") == 200
    for path in ("/", "/?token=wrong", "/?token=%D1%8F", "/results.csv", "/web/page/main.js"):
        assert status(server, path) == 403
    for header in (
        {"Host": "other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "null"},
    ):
        assert status(server, f"/?token={token}", **header) == 403
    assert status(server, f"/{token}/web/page/../server.py") == 404
    for options in ({"token": "wrong"}, {"origin": "http://127.0.0.1:1"}):
        with pytest.raises(InvalidStatus, match="403"), open_socket(server, **options):
            pass


def test_it_listens_on_loopback_and_moves_off_a_busy_port(serve):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        server = serve(port=busy.getsockname()[1])
        assert server.port != busy.getsockname()[1]
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}


def test_it_reads_and_writes_only_inside_the_folder(serve, team):
    outside = team.parent
    secret = outside / "secret.toml"
    secret.write_text("hidden_key = 1")
    (outside / "secret.py").write_text("HIDDEN = 1")
    (team / "link.toml").symlink_to(secret)
    with open_socket(serve()) as link:
        for name in ("../secret.toml", str(secret), "link.toml", "example:../__init__.py"):
            for request in ("open_scenario", "use_program", "open_recording", "revert"):
                reply, _ = ask(link, request, name=name)
                assert "outside the folder" in reply["refusal"]["text"], (request, name)
            reply, _ = ask(link, "edit", name=name, seen="", text="x")
            assert "outside the folder" in reply["refusal"]["text"]
        ask(link, "open_scenario", name="example:scenarios/entry.toml")
        for key, file in (("extends", "toml"), ("carpet.preset", "toml"), ("controller", "py")):
            seen = ask(link, "revert", name="my-entry.toml")[1]["files"][-1]["text"]
            text = f'{key} = "../secret.{file}"'
            _, project = ask(link, "edit", name="my-entry.toml", seen=seen, text=text)
            assert "outside the folder" in project["problem"]["text"]
            assert "hidden" not in json.dumps(project["files"]).lower()
        assert "refusal" in ask(link, "save", stem="../escape")[0]
        assert "refusal" in ask(link, "save_recording", name="../escape.csv")[0]
        assert "refusal" in ask(link, "delete_trials", names=["../../token"])[0]
        assert "refusal" in ask(link, "close")[0]
        assert "refusal" in ask(link, "begin_import", paths=[".."])[0]
        assert "refusal" in ask(link, "begin_import", paths=["theirs/../../x.py"])[0]
        assert "refusal" in ask(link, "import_file", path="../x.py", data="")[0]
        assert ask(link, "list_files")[0]["value"]["scenarios"] == ["my-entry.toml"]
    assert sorted(path.name for path in outside.iterdir() if path.is_file()) == [
        "secret.py",
        "secret.toml",
    ]
