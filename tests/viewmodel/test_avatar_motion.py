from itertools import combinations, groupby, pairwise
from typing import get_args

from anchorlab.protocol.values import Activity, Sentence, Speech
from anchorlab.viewmodel.avatar.pose import TRANSITION_MS, pose_at
from anchorlab.viewmodel.avatar.speech import utterance_at

CUES = (*get_args(Activity), "asleep", "offline")


def test_any_two_poses_differ_in_several_joints():
    poses = {cue: pose_at(1000, cue, cue, 0, 0.0) for cue in CUES}
    for one, other in combinations(CUES, 2):
        assert sum(a != b for a, b in zip(poses[one], poses[other], strict=True)) >= 5, (one, other)


def test_a_pose_eases_in_from_the_one_before():
    bends = [pose_at(5000, "sad", "idle", 5000 - ms, None).antenna_bend for ms in range(0, TRANSITION_MS + 1, 38)]
    strides = [after - before for before, after in pairwise(bends)]
    assert bends[0] == pose_at(5000, "idle", "idle", 0, None).antenna_bend
    assert bends[-1] == pose_at(5000, "sad", "sad", 0, None).antenna_bend
    assert 0 < strides[0] < strides[5] / 3 > strides[-1] > 0


def test_at_rest_it_breathes_blinks_and_looks_about():
    poses = [pose_at(ms, "idle", "idle", -1000, 0.0) for ms in range(0, 16_000, 20)]
    blinks = sum(shut for shut, _ in groupby(pose.eye_open < 0.2 for pose in poses))
    assert 3 <= blinks <= 6
    assert max(pose.lift for pose in poses) - min(pose.lift for pose in poses) > 4
    assert min(pose.gaze_x for pose in poses) < -0.3 < 0.3 < max(pose.gaze_x for pose in poses)


def test_words_and_mouth_follow_the_timeline():
    speech = Speech(None, [Sentence("Go to 京都，now", 1000, 1000, "09" + "3" * 17 + "0")])
    moments = [utterance_at(speech, ms) for ms in range(1000, 2001, 25)]
    words = [word for word, _ in groupby(each.text[slice(*each.word)] for each in moments)]
    assert utterance_at(speech, 999) is None
    assert words == ["Go", "to", "京", "都，", "now", ""]
    assert [each.mouth for each in moments[:3]] == [0, 0.5, 1]
    assert moments[-1].mouth == 0
