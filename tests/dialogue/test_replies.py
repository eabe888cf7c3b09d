import pytest

from deixis.dialogue.replies import Reply, reply_to

RED, COLORS = ["red"], ["the red one", "the blue one"]
RANKS = ["the second cup from the left", "the third cup from the left"]


@pytest.mark.parametrize(
    ("act", "texts"),
    [
        (None, ["", "  ", "um...", "?"]),
        (
            "yes",
            [
                "yes",
                "Y",
                "Yep!",
                "yeah, that one",
                "That\u2019s it.",
                "it is",
                "uh-huh",
                "right",
                "yes please",
            ],
        ),
        ("no", ["no", "n", "NOPE", "nooo", "not that one", "No, it isn't", "wrong one", "I don't think so"]),
        ("no", ["of course not", "definitely not", "I think not", "no way", "I don't want that one", "👎"]),
        ("yes", ["of course", "absolutely!", "that is correct", "I believe so", "probably", "great, thanks"]),
        ("pass", ["what?", "huh"]),
        (None, ["thank you very much", "hi there", "bye"]),
        ("no", ["neither", "none of them", "Neither of those, sorry", "no no no"]),
        (
            "other",
            ["the other one", "Oh, the other", "another one", "no, the other one", "I meant the other one"],
        ),
        ("pass", ["I don't know", "i dont know", "dunno", "I'm not sure", "no idea", "can't tell", "maybe"]),
        ("any", ["either", "Any of them will do", "doesn't matter", "I don't care"]),
        ("restart", ["never mind", "Start over."]),
    ],
)
def test_plain_replies(act, texts):
    assert [reply_to(RED, text) for text in texts] == [Reply(act)] * len(texts)


@pytest.mark.parametrize(
    ("options", "text", "reply"),
    [
        (RED, "no, the left one", Reply("no", rest="the left one")),
        (RED, "Yes, next to the laptop.", Reply("yes", rest="next to the laptop")),
        (RED, "it's not the big one", Reply(rest="the big one", is_denial=True)),
        (RED, "no, not the big one", Reply("no", rest="the big one", is_denial=True)),
        (RED, "the other red cup", Reply("other", rest="the red cup")),
        (RED, "notebook", Reply(rest="notebook")),
        (RED, "yellow", Reply(rest="yellow")),
        (RED, "that one on the left", Reply(rest="that one on the left")),
        (RED, "it is on the left", Reply(rest="it is on the left")),
        (RED, "any red cup", Reply(rest="any red cup")),
        (RED, "never mind, get the bowl", Reply("restart", rest="get the bowl")),
        (["on the left"], "right", Reply(rest="right")),
        (COLORS, "Blue.", Reply(choice=1)),
        (COLORS, "yes, the red one", Reply(choice=0)),
        (COLORS, "I think it's the blue one", Reply(choice=1)),
        (COLORS, "the blue one, I guess", Reply(choice=1)),
        (COLORS, "anything but the red one", Reply(rest="the red one", is_denial=True)),
        (COLORS, "definitely not the red one", Reply(rest="the red one", is_denial=True)),
        (COLORS, "now the other one", Reply("other")),
        (COLORS, "the second", Reply(choice=1)),
        (COLORS, "the last one", Reply(choice=1)),
        (COLORS, "1", Reply(choice=0)),
        (COLORS, "the third", Reply(rest="the third")),
        (COLORS, "the second from the left", Reply(rest="the second from the left")),
        (COLORS, "neither, the green one", Reply("no", rest="the green one")),
        (RANKS, "the second", Reply(choice=0)),
        (RANKS, "the latter", Reply(choice=1)),
        (RANKS, "left", Reply(rest="left")),
    ],
)
def test_replies_with_words(options, text, reply):
    assert reply_to(options, text) == reply
