import pytest
from tests.helpers.conversation import PICTURE
from tests.helpers.recorded_run import Person
from tests.helpers.scenarios import TRIP

from anchorlab.agents.builtin import branded_cast
from anchorlab.sim.actions import Approve, Say


def client_of(person):
    return person.world.surfaces["desktop"].client


@pytest.mark.parametrize(
    ("text", "question"), [("Please book a room", "Shall I book it?"), ("帮我订个房间", "要我现在预订吗？")]
)
def test_booking_asks_first_with_a_card_and_its_picture(text, question):
    person = Person().begin().say("desktop", text)
    client, (picture,) = client_of(person), client_of(person).thread.pictures()
    assert (client.question.question, client.pictures.state(picture.id)) == (question, "here")
    person.do(Approve("desktop"), then_ms=9_000)
    assert [effect.name for effect in person.world.outside.effects(TRIP)] == ["book"]
    assert person.world.runtime_store.recall(TRIP) and not person.world.monitor.violations


@pytest.mark.parametrize(
    ("text", "seconds", "said"),
    [
        ("remind me in a minute", 60, "reminder"),
        ("Remind me to call mum in 5 minutes", 300, "**call mum**"),
        ("remind me in half an hour to eat.", 1_800, "**eat**"),
        ("remind me to stretch", 60, "**stretch**"),
        ("一分钟后提醒我", 60, "你要的提醒"),
        ("二十五分钟后提醒我喝水", 1_500, "**喝水**"),
        ("两个小时后提醒我一下", 7_200, "你要的提醒"),
    ],
)
def test_a_reminder_comes_when_it_was_asked_for(text, seconds, said):
    person = Person().begin().say("desktop", text, then_ms=seconds * 1_000)
    assert len(client_of(person).thread.messages) == 2
    assert said in client_of(person.idle(5_000)).thread.messages[2].text


def test_a_branded_agent_takes_a_picture_and_knows_nothing_of_the_inn():
    person = Person(agents=branded_cast((), ())).begin().say("desktop", "book a room")
    person.do(Say("desktop", attach=(PICTURE,)), then_ms=5_000)
    replies = client_of(person).thread.messages[1::2]
    assert (replies[0].parts, replies[1].text) == ((), "Thank you, I have the picture.")
