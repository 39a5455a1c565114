"""The Gymnasium environment, against Gymnasium's own checker and vector form, and `run`."""

import copy
import itertools
import math
import pickle
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.wrappers.vector import RecordEpisodeStatistics

import kinebench
import kinebench.gym

ID = "Kinebench/Soccer-v0"
FITTED = ["notch_sensor", "encoders", "rangers", "floor_sensors", "camera", "kicker"]
EVERYTHING = {f"robot.{name}": True for name in [*FITTED, "gyro.raw_rates"]}
FORWARD = np.array([-1, 0, 1], np.float32)


def play(env, action):
    """The rewards of one episode, and its last step's flags and info."""
    env.reset(seed=0)
    rewards = []
    while True:
        _, reward, *ending = env.step(action)
        rewards.append(reward)
        if ending[0] or ending[1]:
            return rewards, *ending


@pytest.mark.parametrize("keywords", [{}, {"set": EVERYTHING}, {"target": "football111"}])
def test_it_passes_the_checker_with_no_warning(keywords):
    with warnings.catch_warnings(action="error"):
        check_env(gymnasium.make(ID, **keywords).unwrapped)


def test_it_observes_what_a_program_senses_on_the_same_seed():
    actions = np.random.default_rng(1).uniform(-1, 1, (5, 4)).repeat(20, axis=0)
    sensed = []

    def control(s, memory, api):
        *commands, kick = actions[len(sensed)]
        sensed.append(s)
        api.kick(kick > 0)
        return commands

    scenario = kinebench.load(set=EVERYTHING)
    kinebench.run(scenario, controller=control, seconds=2, trial=7)
    env = gymnasium.make(ID, set=EVERYTHING)
    rows = [env.reset(seed=7)[0], *(env.step(action)[0] for action in actions[:-1])]
    robot = scenario.robot
    for row, s, before in zip(rows, sensed, [sensed[0], *sensed], strict=False):
        expected = {
            "yaw_cos": math.cos(math.radians(s.yaw)),
            "yaw_sin": math.sin(math.radians(s.yaw)),
            "yaw_change": math.remainder(s.yaw - before.yaw, 360) / s.dt / 2000,
            "ball_in_notch": float(s.ball_in_notch),
        }
        for name in ("ball", "camera_ball", "camera_goal", "camera_own_goal"):
            angle = s.ball_angle if name == "ball" else getattr(s, name)
            turn = 0j if angle is None else np.exp(1j * math.radians(angle))
            expected |= {f"{name}_seen": abs(turn), f"{name}_cos": turn.real}
            expected[f"{name}_sin"] = turn.imag
        for n, (new, old) in enumerate(zip(s.encoders, before.encoders, strict=True), 1):
            rpm = (new - old) / robot.encoders.counts_per_turn / s.dt * 60
            expected[f"encoder{n}"] = rpm / 1200
        for n, distance in enumerate(s.ranges, 1):
            expected[f"range{n}"] = 1 if distance is None else distance / robot.rangers.range
        expected |= {f"floor{n}": value for n, value in enumerate(s.floor, 1)}
        observed = dict(zip(env.unwrapped.observation_names, row, strict=True))
        rate = np.mean(s.gyro_rates or [0]) / 2000
        assert observed.pop("gyro_rate") == pytest.approx(rate, abs=1e-4)
        assert observed == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_goal_ends_the_episode_and_is_the_only_reward_without_shaping(sign):
    shot = {"ball.x": f"{sign * 60} cm", "ball.vx": f"{sign * 2} m/s"}
    env = gymnasium.make(ID, set=shot, shaping=0, random_start=False)
    rewards, terminated, truncated, info = play(env, 0 * FORWARD)
    assert (rewards[-1], any(rewards[:-1]), terminated, truncated) == (sign, False, True, False)
    assert info == {"goals": sign > 0, "own_goals": sign < 0}
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(FORWARD)


def test_in_training_it_goes_on_after_a_goal_until_the_time_is_up():
    shot = {"ball.x": "60 cm", "ball.vx": "2 m/s", "training": True}
    env = gymnasium.make(ID, set=shot, seconds=1, random_start=False)
    rewards, terminated, truncated, info = play(env, 0 * FORWARD)
    assert (len(rewards), terminated, truncated, info["goals"]) == (50, False, True, 1)
    assert rewards.count(1) == 1 and min(rewards) > -1e-6


@pytest.mark.parametrize(("part", "gain"), [("kicker", 1), ("dribbler", -1)])
def test_the_last_action_works_the_kicker_or_the_dribbler(part, gain):
    """The one sends the ball to the goal, and the other keeps it from bouncing that way."""
    close = {f"robot.{part}": True, "robot.x": "-13.8 cm", "ball.vx": "-0.5 m/s"}
    env = gymnasium.make(ID, set=close, seconds=0.6, random_start=False)
    on, off = (sum(play(env, [0, 0, 0, x])[0]) for x in (1, -1))
    assert gain * (on - off) > 0.01


def test_shaping_adds_up_to_the_way_gained():
    rewards, *_ = play(gymnasium.make(ID, seconds=0.7, random_start=False, shaping=3), FORWARD)
    end = kinebench.run(controller=lambda *_: FORWARD, seconds=0.7).summary["final"]
    ball, robot = (end["ball_x_m"], end["ball_y_m"]), (end["x_m"], end["y_m"])
    remains = math.dist(ball, (0.915, 0)) + math.dist(ball, robot) / 2
    assert ball[0] > 0.05
    assert sum(rewards) == pytest.approx(3 * (0.915 + 0.45 / 2 - remains) / 1.83)


def test_the_start_follows_the_seed_but_for_the_keys_that_are_set():
    def bearings(**keywords):
        exact = {"robot.ball_sensor.noise": 0, "robot.ball_sensor.dropout": 0}
        env = gymnasium.make(ID, set=exact | keywords)
        return {round(env.reset(seed=seed)[0][2], 3) for seed in range(12)}

    assert len(bearings()) > 4
    assert bearings(**{"robot.y": 0, "ball.y": 0}) == {0}


def test_the_vector_form_equals_gymnasiums_own_over_single_ones():
    keywords = {"seconds": 0.5, "set": EVERYTHING | {"ball.vx": "4 m/s", "ball.y": 0}}
    pair = [gymnasium.make_vec(ID, 6, mode, **keywords) for mode in (None, "sync")]
    assert type(pair[0]).__name__ == "SoccerVectorEnv"
    assert data_equivalence(*(envs.reset(seed=3) for envs in pair), exact=True)
    pair[0].action_space.seed(0)
    endings = np.zeros(2)
    for step in range(90):
        actions = pair[0].action_space.sample()
        ours, theirs = (envs.step(actions) for envs in pair)
        assert data_equivalence(ours, theirs, exact=True)
        endings += ours[2].sum(), ours[3].sum()
        if step % 25 == 24:
            resets = (envs.reset(options={"reset_mask": np.arange(6) < 2}) for envs in pair)
            assert data_equivalence(*resets, exact=True)
    assert endings.min() > 2


@pytest.mark.parametrize("mode", [None, "sync"])
def test_gymnasiums_wrappers_count_whole_episodes_up_to_max_episode_steps(mode):
    envs = RecordEpisodeStatistics(gymnasium.make_vec(ID, 2, mode, max_episode_steps=7))
    envs.reset(seed=0)
    steps = [envs.step([FORWARD] * 2) for _ in range(15)]
    assert [n for n, step in enumerate(steps) if step[3].all()] == [6, 14]
    episode = steps[14][4]["episode"]
    assert episode["l"].tolist() == [7, 7]
    assert episode["r"] == pytest.approx(sum(step[1] for step in steps[8:]))


def test_what_a_step_gives_is_the_callers_to_keep_and_to_change():
    envs = gymnasium.make_vec(ID, 2)
    given = [envs.reset(seed=np.int64(0)), *(envs.step([FORWARD] * 2) for _ in range(2))]
    arrays = [x for *arrays, info in given for x in (*arrays, *info.values())]
    assert not any(itertools.starmap(np.shares_memory, itertools.combinations(arrays, 2)))


def test_a_vector_form_refuses_what_gymnasiums_own_does():
    envs = gymnasium.make_vec(ID, 2, render_mode="rgb_array")
    for early in (envs.render, lambda: envs.step([FORWARD] * 2)):
        with pytest.raises(gymnasium.error.ResetNeeded):
            early()
    for wrong in ({"seed": [1]}, {"options": {"reset_mask": [0, 1]}}):
        with pytest.raises(kinebench.InputError):
            envs.reset(**wrong)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_like_the_original_and_apart_from_it(clone):
    env = gymnasium.make(ID)
    env.reset(seed=0)
    steps = [[each.step(FORWARD) for _ in range(20)] for each in (clone(env), env)]
    assert data_equivalence(*steps, exact=True)


def test_the_picture_shows_the_ball_where_it_is():
    place = {"ball.x": "50 cm", "ball.y": "30 cm"}
    env = gymnasium.make(ID, render_mode="rgb_array", set=place)
    env.reset(seed=0)
    rows, columns = np.nonzero((env.render() == (255, 122, 26)).all(axis=2))
    scale = 608 / (1.83 + 2 * (0.074 + 0.03))
    found = (columns.mean() - 304) / scale, (200 - rows.mean()) / scale
    assert found == pytest.approx((0.5, 0.3), abs=0.01)


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"target": "double-pendulum"}, "is a mechanism"),
        ({"set": {"carpet.gripp": 1}}, "Did you mean"),
        ({"shaping": "much"}, "shaping is"),
        ({"render_mode": "human"}, "rgb_array"),
        ({"num_envs": 10**6}, "num_envs is"),
    ],
)
def test_bad_keywords_are_refused(keywords, words):
    with pytest.raises(kinebench.InputError, match=words):
        gymnasium.make_vec(ID, **keywords)


@pytest.mark.parametrize("action", [[0, 0], [0, math.nan, 0], 1, [0, [0], 0], "go"])
def test_a_bad_action_is_refused_and_the_episode_goes_on(action):
    env = gymnasium.make(ID).unwrapped
    env.reset(seed=0)
    with pytest.raises(kinebench.InputError, match="The action "):
        env.step(action)
    assert env.step(FORWARD)[0] in env.observation_space
