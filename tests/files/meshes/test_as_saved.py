"""Meshes and textures as other programs save them, and past their limits."""

import codecs
import io
import json
import re
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
import trimesh
from PIL import Image

from linkwright.files.meshes.loading import MeshLoader
from linkwright.model.errors import InputError, MeshError

BLOCK = trimesh.creation.box((1, 2, 3))
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n"


def saved(name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(name).absolute()


def loaded(name, content):
    return MeshLoader().load(saved(name, content), "here")


def volume(name, content):
    mesh = loaded(name, content).mesh
    return trimesh.Trimesh(mesh.vertices, mesh.triangles).volume


def refusal(name, content):
    with pytest.raises((MeshError, InputError)) as raised:
        loaded(name, content)
    return str(raised.value)


def image(form, **options):
    data = io.BytesIO()
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (48, 64, 3), np.uint8)).save(data, form, **options)
    return data.getvalue()


def texture(data):
    return MeshLoader().texture(saved("t.img", data), "here")


def test_an_obj_whose_long_lines_go_on_in_the_next():
    text = re.sub(r"(?m)^([vf] \S+) (\S+) ", "\\1 \\\\\r\n\\2\\\\\r\n", BLOCK.export(file_type="obj"))
    assert text.count("\\") == 2 * (8 + 12)
    assert volume("m.obj", f"# from C:\\models\\\n{text}") == pytest.approx(6)


def test_an_obj_with_two_libraries():
    saved("first one.mtl", "newmtl other")
    saved("second one.mtl", "newmtl m\nKd 1 0 0")
    assert loaded("m.obj", f"mtllib first one.mtl second one.mtl\n{TRIANGLE}").materials[0].color == (1, 0, 0, 1)


@pytest.mark.parametrize(
    "named",
    [
        "-s 2 2 1 -o -0.5 -clamp on -mm 0 1 2 by 4.png",
        '"2 by 4.png"',
        r"C:\Users\me\maps\2 by 4.png",
        "/home/somebody/maps/2 by 4.png",
    ],
)
def test_how_a_library_names_its_image(named):
    saved("2 by 4.png", image("PNG"))
    saved("m.mtl", f"newmtl m\nmap_Kd {named}")
    assert loaded("m.obj", f"mtllib m.mtl\n{TRIANGLE}").materials[0].texture.data == image("PNG")


def test_an_image_that_is_at_its_whole_path_comes_before_one_beside_the_mesh():
    Path("maps").mkdir()
    saved("t.png", image("PNG", compress_level=0))
    saved("m.mtl", f"newmtl m\nmap_Kd {saved('maps/t.png', image('PNG'))}")
    assert loaded("m.obj", f"mtllib m.mtl\n{TRIANGLE}").materials[0].texture.data == image("PNG")


@pytest.mark.parametrize(
    ("library", "words"),
    [
        ("newmtl m\nKd 1 0 0".encode("utf-16"), "m.mtl is in UTF-16"),
        ("newmtl m\nmap_Kd été.png".encode("cp1252"), "not in UTF-8"),
        ("newmtl m\nKd 0,5 0 0", "line 2 of m.mtl needs decimal points"),
        ("newmtl m\nd", "line 2 of m.mtl is cut short"),
    ],
)
def test_a_library_that_cannot_be_read_is_named(library, words):
    saved("m.mtl", library)
    assert words in refusal("m.obj", f"mtllib m.mtl\n{TRIANGLE}")


@pytest.mark.parametrize("encoding", ["ascii", "binary"])
def test_a_ply_with_a_remark_in_latin_1(encoding):
    data = BLOCK.export(file_type="ply", encoding=encoding).replace(b"element vertex", b"comment \xe9\nelement vertex")
    assert volume("m.ply", data) == pytest.approx(6)


def test_a_ply_with_decimal_commas():
    assert "decimal commas" in refusal("m.ply", BLOCK.export(file_type="ply", encoding="ascii").replace(b".5", b",5"))


def gltf(mesh=BLOCK):
    return json.loads(trimesh.exchange.gltf.export_gltf(mesh.scene(), embed_buffers=True)["model.gltf"])


def test_a_gltf_with_a_byte_order_mark():
    assert volume("m.gltf", codecs.BOM_UTF8 + json.dumps(gltf()).encode()) == pytest.approx(6)


@pytest.mark.parametrize("extension", ["KHR_draco_mesh_compression", "EXT_meshopt_compression"])
def test_a_compressed_gltf(extension):
    assert f"compressed ({extension})" in refusal("m.gltf", json.dumps(gltf() | {"extensionsRequired": [extension]}))


SPARSE = {"count": 1, "indices": {"bufferView": 0, "componentType": 5125}, "values": {"bufferView": 1}}


@pytest.mark.parametrize("change", [{"sparse": SPARSE}, {"normalized": True, "componentType": 5122}])
def test_gltf_vertices_that_would_be_misread(change):
    document = gltf()
    document["accessors"][document["meshes"][0]["primitives"][0]["attributes"]["POSITION"]].update(change)
    assert "sparse or quantised" in refusal("m.gltf", json.dumps(document))


@pytest.mark.parametrize(("mesh", "copies"), [(BLOCK, 100_001), (trimesh.creation.icosphere(4), 10_000)])
def test_a_gltf_with_too_many_copies(mesh, copies):
    document = gltf(mesh) | {"nodes": [{"mesh": 0}] * copies, "scenes": [{"nodes": list(range(copies))}]}
    assert "over 100,000 meshes or 50,000,000 triangles" in refusal("m.gltf", json.dumps(document))


def collada_of_tenfold_nodes(mesh, levels):
    text = mesh.export(file_type="dae").decode()
    geometry = re.search(r"(?s)<instance_geometry.*</instance_geometry>", text)[0]
    nodes = [f'<node id="n0">{geometry}</node>']
    nodes += [f'<node id="n{n + 1}">' + f'<instance_node url="#n{n}"/>' * 10 + "</node>" for n in range(levels)]
    text = text.replace(geometry, f'<instance_node url="#n{levels}"/>')
    return text.replace("<library_visual", f"<library_nodes>{''.join(nodes)}</library_nodes><library_visual")


def test_a_collada_file_with_too_many_copies():
    assert len(loaded("m.dae", collada_of_tenfold_nodes(BLOCK, 2)).mesh.triangles) == 1200
    for mesh, levels in ((BLOCK, 12), (trimesh.creation.icosphere(4), 4)):
        assert "over 100,000 meshes or 50,000,000 triangles" in refusal("m.dae", collada_of_tenfold_nodes(mesh, levels))


def with_thumbnail(jpeg):
    """As a camera writes it."""
    return jpeg[:2] + b"\xff\xe1" + struct.pack(">H", 2 + len(jpeg)) + jpeg + jpeg[2:]


@pytest.mark.parametrize(
    "data",
    [image("PNG"), image("JPEG"), image("JPEG", progressive=True), with_thumbnail(image("JPEG"))],
    ids=["PNG", "JPEG", "progressive", "thumbnail"],
)
def test_an_image_is_kept_whole_or_refused(data):
    assert texture(data).data == data
    assert texture(data + b"more").data == data + b"more"
    for length in (3, 20, len(data) // 3, len(data) - 20):
        with pytest.raises(MeshError, match="t.img cannot be read: it is damaged or cut short"):
            texture(data[:length])


def png_of_size(side):
    header = b"IHDR" + struct.pack(">II", side, side) + image("PNG")[24:29]
    return image("PNG")[:12] + header + struct.pack(">I", zlib.crc32(header)) + image("PNG")[33:]


def jpeg_of_size(side):
    return image("JPEG").replace(struct.pack(">BHH", 8, 48, 64), struct.pack(">BHH", 8, side, side))


def bmp_of_size(side):
    return image("BMP")[:18] + struct.pack("<II", side, side) + image("BMP")[26:]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("side", [9000, 12_000, 60_000])
@pytest.mark.parametrize("make", [png_of_size, jpeg_of_size, bmp_of_size])
def test_an_image_of_too_many_pixels(make, side):
    with pytest.raises(MeshError, match="over 80,000,000 pixels"):
        texture(make(side))


def test_an_image_that_git_has_not_fetched():
    with pytest.raises(MeshError, match="git lfs pull"):
        texture("version https://git-lfs.github.com/spec/v1\n")


def test_an_image_of_16_bit_greys():
    Image.fromarray(np.array([[0, 0x8080, 0xFFFF]], np.uint16)).save("grey.tif")
    pixels = np.asarray(Image.open(io.BytesIO(texture(Path("grey.tif").read_bytes()).data)))
    assert pixels.tolist() == [[[0] * 3, [128] * 3, [255] * 3]]
