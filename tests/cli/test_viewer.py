import deixis
from deixis import Scene, SceneObject


def test_commands_take_a_viewer(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cups = [SceneObject("cup", position=(x, 2, 1), size=(0.1, 0.1, 0.1)) for x in (-1, 1)]
    deixis.save([Scene(cups)], "room.json")
    status, out, _ = command("resolve room.json viewer:left(z0) --viewer -0.1,4,1:0,-1,0")
    assert (status, out.split()) == (0, ["certain", "object", "1", "cup"])

    assert command("describe room.json --viewer 0,4,1:0,-1,0 --jobs 1 -o said.jsonl")[0] == 0
    assert [one.text for one in deixis.load_records("said.jsonl")] == [
        "the cup on your right",
        "the cup on your left",
    ]
    assert command("check said.jsonl --scenes room.json")[0] == 0
    assert command("check said.jsonl --scenes room.json --viewer 0,0,1:0,1,0")[0] == 1

    status, _, error = command("describe room.json --viewer 1,2")
    assert (status, "--viewer takes a position" in error) == (2, True)
