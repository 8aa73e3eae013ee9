"""Step a USD scene in PhysX or in Newton. It runs in that peer's environment: see peers.py.

The question has `engine`, and `runs`. A run has `scene`, `root` (the path of its articulation), `props` (their
paths) and `phases`, each with `seconds` and any of `positions` and `velocities` (targets by joint) and `twist`.
For each run, the answer lists the state at the start and after each phase: joint positions, and the poses of bodies.
"""

import cmath
import json
import math
import os
import runpy
import sys
from pathlib import Path

import numpy as np

STEP_S = 0.002


def last_name(path):
    return path.rpartition("/")[2]


class PhysX:
    _engine = None

    def __init__(self, run):
        import ovphysx
        import ovstage
        from ovphysx.samples.python_samples.schema_support import physx_schema_paths
        from ovphysx.types import TensorType

        if PhysX._engine is None:
            ovphysx.PhysX.set_cpu_mode(True)
            ovphysx.set_global_config(ovphysx.GlobalConfigKey.NUM_THREADS, 0)  # workers crawl on a busy machine
            PhysX._engine = ovphysx.PhysX()
            ovstage.population.register_usd_schemas(
                [*map(str, physx_schema_paths()), str(ovphysx.newton_schema_root())]
            )
        engine = self._engine
        self._stage = ovstage.Stage("scene")
        ovstage.population.open_usd(self._stage, run["scene"], ordinal=1, domains=ovstage.PopulationDomain.ALL)
        self._stage.advance_write_floor(ordinal=1).wait()
        engine.wait_task(engine.attach_ovstage(self._stage, read_ordinal=1))
        self.step()  # a read would first warm up with a step of 1 ns, in which a loop's rounding error flings it

        self._bindings = {
            name: engine.create_tensor_binding(pattern=run["root"], tensor_type=TensorType[f"ARTICULATION_{name}"])
            for name in ("DOF_POSITION", "DOF_POSITION_TARGET", "DOF_VELOCITY_TARGET", "LINK_POSE", "ROOT_VELOCITY")
        }
        self._props = run.get("props", [])
        for path in self._props:
            self._bindings[path] = engine.create_tensor_binding(pattern=path, tensor_type=TensorType.RIGID_BODY_POSE)
        self._joints = list(self._bindings["DOF_POSITION"].dof_names)

    def _read(self, name):
        values = np.zeros(self._bindings[name].shape, dtype=np.float32)
        self._bindings[name].read(values)
        return values

    def command(self, positions, velocities):
        for name, targets in (("DOF_POSITION_TARGET", positions), ("DOF_VELOCITY_TARGET", velocities)):
            if targets:
                values = self._read(name)
                values[0, [self._joints.index(joint) for joint in targets]] = list(targets.values())
                self._bindings[name].write(values)

    def step(self):
        self._engine.step(STEP_S)
        self._engine.wait_all()

    def root_motion(self):
        return self._read("LINK_POSE")[0, 0].tolist(), self._read("ROOT_VELOCITY")[0].tolist()

    def state(self):
        poses = dict(zip(self._bindings["LINK_POSE"].body_names, self._read("LINK_POSE")[0].tolist(), strict=True))
        poses |= {last_name(path): self._read(path)[0].tolist() for path in self._props}
        return {"joints": dict(zip(self._joints, self._read("DOF_POSITION")[0].tolist(), strict=True)), "poses": poses}

    def close(self):
        for binding in self._bindings.values():
            binding.destroy()
        self._engine.wait_task(self._engine.detach_ovstage())
        self._stage.destroy()


class Newton:
    def __init__(self, run):
        import newton
        from newton.solvers import SolverMuJoCo

        builder = newton.ModelBuilder()
        SolverMuJoCo.register_custom_attributes(builder)
        builder.add_usd(run["scene"], load_visual_shapes=False)
        model = self._model = builder.finalize()
        self._solver = SolverMuJoCo(model, use_mujoco_cpu=True)
        self._states = [model.state(), model.state()]
        self._control = model.control()
        newton.eval_fk(model, model.joint_q, model.joint_qd, self._states[0])
        names = [last_name(label) for label in model.joint_label]
        self._coordinates = dict(zip(names, model.joint_q_start.numpy().tolist(), strict=False))
        self._dofs = dict(zip(names, model.joint_qd_start.numpy().tolist(), strict=False))
        sizes = np.diff(model.joint_q_start.numpy())
        self._simple_joints = [name for name, size in zip(names, sizes, strict=True) if size == 1]

    def command(self, positions, velocities):
        for joint, value in positions.items():
            targets = self._control.joint_target_q.numpy()
            starts = self._coordinates if len(targets) == self._model.joint_coord_count else self._dofs
            targets[starts[joint]] = value
        for joint, value in velocities.items():
            self._control.joint_target_qd.numpy()[self._dofs[joint]] = value

    def step(self):
        self._solver.step(*self._states, self._control, None, STEP_S)
        self._states.reverse()

    def root_motion(self):
        return self._states[0].body_q.numpy()[0].tolist(), self._states[0].body_qd.numpy()[0].tolist()

    def state(self):
        values = self._states[0].joint_q.numpy().tolist()
        poses = zip(map(last_name, self._model.body_label), self._states[0].body_q.numpy().tolist(), strict=True)
        return {"joints": {name: values[self._coordinates[name]] for name in self._simple_joints}, "poses": dict(poses)}

    def close(self):
        pass


def level_twist(pose, velocity):
    """A level body's twist in its own frame, from its pose and its velocity in the world."""
    heading = 2 * math.atan2(pose[5], pose[6])
    along = complex(*velocity[:2]) / cmath.rect(1, heading)
    return along.real, along.imag, velocity[5]


def drive_beside(scene):
    """The exported script, as a user would load it."""
    script = runpy.run_path(str(Path(scene).parent / "runtime" / "usd_drive.py"))
    return script["Drive"](scene.replace("-scene.usda", "-drive.json"))


def states_of(engine, run):
    simulator = engine(run)
    drive = drive_beside(run["scene"]) if any("twist" in phase for phase in run["phases"]) else None
    skids = drive and drive.base.track_multiplier != 1
    states = [simulator.state()]
    for phase in run["phases"]:
        simulator.command(phase.get("positions", {}), phase.get("velocities", {}))
        for _ in range(round(phase["seconds"] / STEP_S)):
            if "twist" in phase:
                targets = drive.step(
                    tuple(phase["twist"]), STEP_S, level_twist(*simulator.root_motion()) if skids else None
                )
                simulator.command(targets.positions, targets.velocities)
            simulator.step()
        states.append(simulator.state())
    simulator.close()
    return states


if __name__ == "__main__":
    reply = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # PhysX logs to stdout, even as it exits
    question = json.load(sys.stdin)
    engine = {"physx": PhysX, "newton": Newton}[question["engine"]]
    answer = [states_of(engine, run) for run in question["runs"]]
    print(json.dumps(answer), file=reply, flush=True)
