"""Step an MJCF scene in MJX or in MuJoCo Warp, on the CPU. It runs in that peer's environment: see peers.py.

The question has `engine`, `scene`, `ctrl` and `steps`. It starts at the keyframe `home`. The answer is the last `qpos`.
"""

import json
import os
import sys

import mujoco

MAX_CONTACTS = 256
MAX_CONSTRAINT_ROWS = 1024


def step_in_mjx(model, data, steps):
    os.environ["JAX_PLATFORMS"] = "cpu"
    os.environ["XLA_FLAGS"] = "--xla_cpu_use_fusion_emitters=false"
    import jax
    from mujoco import mjx

    jax.config.update("jax_disable_most_optimizations", True)  # compiling takes far longer than the steps
    device_model = mjx.put_model(model, impl="jax")
    state = mjx.put_data(model, data, impl="jax")
    run = jax.jit(lambda start: jax.lax.fori_loop(0, steps, lambda _, now: mjx.step(device_model, now), start))
    return run(state).qpos.tolist()


def step_in_warp(model, data, steps):
    import mujoco_warp
    import warp

    warp.set_device("cpu")
    device_model = mujoco_warp.put_model(model)
    state = mujoco_warp.put_data(model, data, nconmax=MAX_CONTACTS, njmax=MAX_CONSTRAINT_ROWS)
    for _ in range(steps):
        mujoco_warp.step(device_model, state)
    return state.qpos.numpy()[0].tolist()


def main():
    question = json.load(sys.stdin)
    model = mujoco.MjModel.from_xml_path(question["scene"])
    data = mujoco.MjData(model)
    mujoco.mj_resetDataKeyframe(model, data, model.key("home").id)
    data.ctrl[:] = question["ctrl"]
    step = {"mjx": step_in_mjx, "warp": step_in_warp}[question["engine"]]
    print(json.dumps(step(model, data, question["steps"])))


if __name__ == "__main__":
    main()
