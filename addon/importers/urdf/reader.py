"""Read a URDF into an Assembly."""

from dataclasses import replace
from pathlib import Path

from ...files.drake_tags import remove_exported_groups
from ...files.meshes.loading import MeshLoader
from ...files.xml_reading import Element
from ...model.assembly import Assembly
from ...model.findings import listed
from ...model.options import Options
from ...model.robot import WORLD
from ..imported_tree import ImportedTree
from .elements import Tag
from .joints import read_controls, read_joint, read_mimic, read_springs, take_exported_transmissions
from .links import read_links
from .packages import Packages
from .passthrough import collect_passthrough_xml, remove_mujoco_hints
from .sensors import take_sensors
from .shapes import ShapeReader
from .topology import find_root, read_connections
from .world import find_floating_base_joint, remove_gazebo_fixing, remove_world_link
from .xacro_file import refuse_unexpanded_xacro


def read_urdf(element: Element, path: Path, options: Options, packages: Packages | None = None) -> Assembly:
    """`element` is the file's <robot>. `packages` are those that xacro has looked for, if it made the element."""
    if packages is None:
        refuse_unexpanded_xacro(element, path)
        packages = Packages(path, options.package_folders)
    packages.note_filenames(element.xpath("link//@filename | material//@filename"))
    robot = Tag(element, path)
    tree = ImportedTree(path)
    tree.name = robot.text("name") or tree.name
    robot.text("version")  # it is not used, but is no mistake either

    meshes = MeshLoader(tree.findings, upright=not options.ignore_up_axis)
    read_links(robot, ShapeReader(robot, tree, packages, meshes), tree)

    connections = read_connections(robot, tree)
    root = find_root(robot, connections, tree)
    floating_joint = find_floating_base_joint(root, connections)
    for connection in connections:
        if connection != floating_joint:
            read_joint(connection, tree)
    for connection in connections:
        read_mimic(connection, tree)
    read_springs(robot, tree)
    read_controls(robot, tree)
    take_exported_transmissions(robot, tree)
    if floating_joint is not None:
        remove_world_link(floating_joint, tree)
        root = floating_joint.child

    _report_turned_meshes(meshes, tree)
    _report_guessed_packages(packages, tree)
    _report_unexpanded_xacro(robot, tree)
    _report_shape_names(robot, tree)

    take_sensors(robot, tree)
    has_gazebo_fixing = remove_gazebo_fixing(robot)
    remove_mujoco_hints(robot, tree)
    remove_exported_groups(element)
    # This comes last, since it takes whatever the steps above have not read.
    passthrough_xml = collect_passthrough_xml(robot, tree)

    floating = root != WORLD and not has_gazebo_fixing
    assembly = tree.to_assembly(root, floating, meshes.read_paths, passthrough_xml)
    return replace(assembly, is_assumed_floating=floating and floating_joint is None)


def _report_turned_meshes(meshes: MeshLoader, tree: ImportedTree) -> None:
    turned = meshes.stood_up
    if not turned:
        return
    message = (
        f"Collada meshes that say Z is not up were turned upright: {listed(turned)}. Some robots are drawn "
        "for viewers that ignore this. If they now lie on their sides, pass --ignore-up-axis."
    )
    tree.warn("import.up_axis", turned[0], str(tree.path), message)


def _report_guessed_packages(packages: Packages, tree: ImportedTree) -> None:
    for package, file in packages.guessed.items():
        reason = f"No folder has its name, so files such as {file} are taken for its own. --package names another."
        tree.omit(package, "the package's folder", reason)
    for file, name in packages.found_elsewhere.items():
        tree.omit(name, "the file's folder", f"It is not there, so {file} is taken for it.")


def _report_unexpanded_xacro(robot: Tag, tree: ImportedTree) -> None:
    macros = robot.element.xpath("//*[starts-with(name(), 'xacro:')]")
    if macros:
        message = "This is xacro, which is expanded only in a file named .xacro. Rename it, if you trust it."
        tree.warn("import.unknown_key", tree.path.name, Tag(macros[0], tree.path).where, message)


def _report_shape_names(robot: Tag, tree: ImportedTree) -> None:
    if robot.element.xpath("link/visual/@name | link/collision/@name"):
        tree.omit_from_file("the names of visuals and collisions", "An export numbers them, or names none.")
