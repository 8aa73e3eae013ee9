"""Read an MJCF file into an Assembly, from the model that MuJoCo compiles."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ...geometry import pose
from ...geometry.inertia import Inertia
from ...geometry.mesh import Material, Mesh, color_name
from ...geometry.pose import Array
from ...geometry.primitives import Box, Capsule, Cylinder, Primitive, Sphere
from ...model.assembly import Assembly, Motion
from ...model.errors import InputError
from ...model.fields import LIMIT
from ...model.part import Body
from ...model.robot import WORLD
from ..imported_tree import ImportedTree
from .loading import load_model

# The numbers of MuJoCo's enums.
_FREE, _BALL, _SLIDE, _HINGE = range(4)
_SPHERE, _CAPSULE, _ELLIPSOID, _CYLINDER, _BOX, _MESH = range(2, 8)
_JOINT_EQUALITY, _ON_JOINT, _FIRST_HIDDEN_GROUP = 2, (0, 1), 3
_UNMODELLED = {
    "nu": "the actuators' gains and control ranges", "nsensor": "sensors", "ntendon": "tendons", "ncam": "cameras",
    "nlight": "lights", "ntex": "textures", "npair": "contact pairs", "nexclude": "contact exclusions",
    "ngeom": "contact settings and solver options", "nflex": "flexes", "nskin": "skins", "nplugin": "plugins",
    "nnumeric": "custom numbers", "ntext": "custom texts", "nmocap": "mocap bodies",
}  # fmt: skip


def read_mjcf(path: Path) -> Assembly:
    return _Mjcf(path).assembly()


def _frame(position: Array, quaternion: Array) -> Array:
    return pose.translation(position) @ pose.from_quaternion(quaternion)


class _Mjcf:
    def __init__(self, path: Path) -> None:
        self.tree, self.where = ImportedTree(path), str(path)
        self.model, self.missing, self.inputs = load_model(path, self.tree)
        model = self.model
        if (name := model.names.partition(b"\0")[0].decode(errors="replace")) not in ("", "MuJoCo Model"):
            self.tree.name = name
        self.links = [model.body(k).name or f"body_{k}" for k in range(model.nbody)]
        self.joints = [model.joint(k).name or f"{self.links[model.jnt_bodyid[k]]}_joint_{k}" for k in range(model.njnt)]
        keys = [model.key(k) for k in range(model.nkey)]
        self.home = next((key.qpos for key in keys if key.name == "home"), model.qpos0)
        if others := [key.name or str(key.id) for key in keys if key.name != "home"]:
            self.tree.omit(path.name, f"the keyframes {', '.join(others)}", "Only `home` gives the joints' values.")
        self._meshes: dict[int, Mesh] = {}

    def assembly(self) -> Assembly:
        model, tree = self.model, self.tree
        tops = np.flatnonzero(model.body_parentid == 0)[1:].tolist()
        free = [k for k in tops if model.body_jntnum[k] and model.jnt_type[model.body_jntadr[k]] == _FREE]
        if not tops:
            raise InputError(f"{self.where}: This model has no <body>. Name the file that holds the robot.")
        # Loose objects in the scene are lighter in joints than the robot.
        main = max(tops, key=lambda top: model.body_jntnum[model.body_rootid == top].sum() - (top in free) / 2)
        fixed = [k for k in tops if k not in free]
        at_origin = np.allclose(_frame(model.body_pos[main], model.body_quat[main]), pose.IDENTITY, atol=1e-12)
        root = main if main in free or (fixed == [main] and at_origin and not model.body_jntnum[main]) else 0
        kept = [0, *fixed] if root == 0 else [root]
        for top in sorted(set(tops) - set(kept)):
            tree.omit(self.links[top], "the body and what hangs on it", "It is not joined to the robot.")
        if root and (model.geom_bodyid == 0).any():
            tree.omit(WORLD, "its geoms", "They are the robot's surroundings.")
        if root in free and not at_origin:
            tree.omit(
                self.links[root], "its starting pose", "A floating robot starts at the origin, with the floor below it."
            )
        bodies = np.flatnonzero(np.isin(model.body_rootid, kept)).tolist()
        for body in bodies:
            self._link(body)
        for body in bodies:
            if body != root:
                self._hang(body)
        for site in np.flatnonzero(np.isin(model.site_bodyid, bodies)):
            self._site(site)
        self._equalities()
        if model.body_gravcomp.any() or tuple(model.opt.gravity) != (0, 0, -9.81):
            tree.omit(tree.path.name, "its gravity, or the compensation of it", "An export has the Earth's, in full.")
        for count, what in _UNMODELLED.items():
            if getattr(model, count, 0):
                tree.omit(
                    tree.path.name, what, "Linkwright does not import them; an export makes its own where it needs any."
                )
        return tree.assembly(self.links[root], root in free, self.inputs)

    def _link(self, body: int) -> None:
        model, inertia = self.model, None
        if model.body_mass[body]:
            principal = Inertia.from_tensor(
                float(model.body_mass[body]), pose.ORIGIN, np.diag(model.body_inertia[body])
            )
            inertia = principal.moved(_frame(model.body_ipos[body], model.body_iquat[body]))
        shapes = (self._geom(geom) for geom in np.flatnonzero(model.geom_bodyid == body))
        self.tree.add_link(self.links[body], self.where, [shape for shape in shapes if shape], inertia)

    def _geom(self, index: int) -> Body | None:
        model, geom = self.model, self.model.geom(index)
        kind, (a, b, c), stretch = int(geom.type[0]), geom.size.tolist(), pose.IDENTITY
        shapes: dict[int, Mesh | Primitive] = {
            _SPHERE: Sphere(a), _CAPSULE: Capsule(a, 2 * b), _CYLINDER: Cylinder(a, 2 * b),
            _BOX: Box(2 * a, 2 * b, 2 * c), _ELLIPSOID: Sphere(1.0),
        }  # fmt: skip
        name = geom.name or f"geom_{index}"
        if kind == _MESH:
            if (name := model.mesh(geom.dataid[0]).name) in self.missing:
                return None
            shapes[_MESH] = self._mesh(int(geom.dataid[0]))
        elif kind == _ELLIPSOID:
            stretch = pose.scaling((a, b, c))
        elif kind not in shapes:
            self.tree.omit(name, "the geom", "A plane, a height field or a distance field is no part of a robot.")
            return None
        painted = geom.matid[0] >= 0 and np.array_equal(geom.rgba, (0.5, 0.5, 0.5, 1))
        look = model.material(geom.matid[0]) if painted else geom
        color = tuple(round(channel, 6) for channel in look.rgba.tolist())
        paired = index in model.pair_geom1 or index in model.pair_geom2
        collides, hidden = (
            geom.contype[0] or geom.conaffinity[0] or paired,
            geom.group[0] >= _FIRST_HIDDEN_GROUP or not color[3],
        )
        if hidden and not collides:
            self.tree.omit(name, "the geom", "It is neither shown nor solid.")
            return None
        material = Material(look.name if painted else color_name(color), color)
        body = Body(
            name, shapes[kind], materials=(material,), role="collision" if hidden else "both" if collides else "visual"
        )
        return body.transformed(_frame(geom.pos, geom.quat) @ stretch)

    def _mesh(self, index: int) -> Mesh:
        if index not in self._meshes:
            model, mesh = self.model, self.model.mesh(index)
            vertices = model.mesh_vert[mesh.vertadr[0] :][: mesh.vertnum[0]].astype(float)
            self._meshes[index] = Mesh(vertices, model.mesh_face[mesh.faceadr[0] :][: mesh.facenum[0]].astype(np.int64))
        return self._meshes[index]

    def _hang(self, body: int) -> None:
        """A joint that is off its body's origin, or is not its last, gets a link of its own, so the frame stays."""
        model, tree, name = self.model, self.tree, self.links[body]
        parent, origin = self.links[model.body_parentid[body]], _frame(model.body_pos[body], model.body_quat[body])
        joints = np.flatnonzero(model.jnt_bodyid == body).tolist()
        for index in joints:
            joint, offset = model.joint(index), pose.translation(model.jnt_pos[index])
            direct = index == joints[-1] and not joint.pos.any()
            child = name if direct else tree.add_link(tree.spare_name(f"{self.joints[index]}_link"), self.where)
            origin = origin @ offset
            if joint.type[0] != _BALL:  # the body is drawn with the joint at `ref`
                origin = origin @ Motion(joint.type[0] == _SLIDE, joint.axis).pose(-joint.qpos0[0])
            kind = {_BALL: "Ball", _SLIDE: "Slider", _HINGE: "Revolute"}[int(joint.type[0])]
            tree.add_joint(self.joints[index], kind, parent, child, origin, self.where, **self._settings(index))
            parent, origin = child, pose.invert(offset)
        if parent != name:
            tree.add_joint(tree.spare_name(f"{name}_fixed"), "Rigid", parent, name, origin, self.where)

    def _settings(self, index: int) -> dict[str, Any]:
        model, joint, name = self.model, self.model.joint(index), self.joints[index]
        dof = joint.dofadr[0]
        figures = {"damping": model.dof_damping, "friction": model.dof_frictionloss, "armature": model.dof_armature}
        settings: dict[str, Any] = {key: float(values[dof]) or None for key, values in figures.items()}
        actuators = np.flatnonzero(np.isin(model.actuator_trntype, _ON_JOINT) & (model.actuator_trnid[:, 0] == index))
        by_tendon = model.ntendon and index in model.wrap_objid[model.wrap_type == 1]
        efforts = [sum(self._effort(k) for k in actuators) or np.inf]
        efforts += [np.abs(model.jnt_actfrcrange[index]).max()] if model.jnt_actfrclimited[index] else []
        settings |= {
            "passive": not (len(actuators) or by_tendon),
            "effort": float(min(efforts)) if 0 < min(efforts) <= LIMIT.largest else None,
        }
        if joint.stiffness[0]:
            self.tree.omit(name, "its spring", "Linkwright's joints have none.")
        if joint.type[0] == _BALL:
            if joint.limited[0] or abs(self.home[joint.qposadr[0]]) < 1:
                self.tree.omit(name, "its cone and its starting turn", "A Ball is imported without limits, at zero.")
            return settings
        limits = tuple(joint.range.clip(-LIMIT.largest, LIMIT.largest).tolist()) if joint.limited[0] else None
        value = float(np.clip(self.home[joint.qposadr[0]], *limits) if limits else self.home[joint.qposadr[0]])
        return {**settings, "axis": tuple(joint.axis.tolist()), "limits": (limits,), "values": (value,)}

    def _effort(self, index: int) -> float:
        actuator = self.model.actuator(index)
        forces = [np.abs(actuator.forcerange).max() if actuator.forcelimited[0] else np.inf]
        if actuator.ctrllimited[0] and not (actuator.biastype[0] or actuator.gaintype[0] or actuator.dyntype[0]):
            forces.append(np.abs(actuator.ctrlrange * actuator.gainprm[0]).max())
        return float(min(forces) * np.linalg.norm(actuator.gear))

    def _equalities(self) -> None:
        model, joints = self.model, self.tree.joints
        for k in range(model.neq):
            first, second, (offset, ratio, *curve) = (
                model.eq_obj1id[k],
                model.eq_obj2id[k],
                model.eq_data[k, :5].tolist(),
            )
            linear = model.eq_type[k] == _JOINT_EQUALITY and second >= 0 and not any(curve) and model.eq_active0[k]
            if (
                linear
                and {self.joints[first], self.joints[second]} <= joints.keys()
                and not joints[self.joints[first]].follows
            ):
                offset += float(model.joint(first).qpos0[0] - ratio * model.joint(second).qpos0[0])
                follower = joints[self.joints[first]]
                properties = replace(follower.properties, ratio=ratio, offset=offset)
                joints[follower.name] = replace(follower, follows=self.joints[second], properties=properties)
                if not properties.passive and (leader := joints[self.joints[second]]).properties.passive:
                    # Only a leader is driven here, so it takes the actuator over.
                    effort = abs(ratio) * (properties.effort or 0) or None
                    joints[leader.name] = replace(
                        leader, properties=replace(leader.properties, passive=False, effort=effort)
                    )
            else:
                name = model.equality(k).name or f"equality {k + 1}"
                message = (
                    f"The constraint '{name}' is left out, so its sides move apart. Add a joint that closes its loop."
                )
                self.tree.warn("import.value_changed", name, self.where, message)

    def _site(self, index: int) -> None:
        model, tree = self.model, self.tree
        owner, wanted = self.links[model.site_bodyid[index]], model.site(index).name
        origin = _frame(model.site_pos[index], model.site_quat[index])
        if wanted and not (wanted == owner and np.allclose(origin, pose.IDENTITY)):
            name = tree.add_link(tree.spare_name(f"{wanted}_site" if wanted in tree.links else wanted), self.where)
            tree.add_joint(tree.spare_name(f"{name}_fixed"), "Rigid", owner, name, origin, self.where)
