"""Run a world, and print what its sensors say after a second as JSON. Runs in the Gazebo environment's Python.

hear_gazebo.py WORLD TYPES_BY_TOPIC_AS_JSON [SILENT_TOPIC...]
"""

import array
import base64
import json
import subprocess
import sys
import tempfile

world, topics, silent = sys.argv[1], json.loads(sys.argv[2]), sys.argv[3:]


class Listener:
    def __init__(self, topic):
        self.output = tempfile.TemporaryFile("w+")  # noqa: SIM115
        self.process = subprocess.Popen(
            ["gz", "topic", "-e", "-n", "1", "--json-output", "-t", topic], stdout=self.output
        )

    def message(self):
        self.process.wait()
        self.output.seek(0)
        return json.loads(self.output.readline())


def plain(kind, message):
    """In the words of `run_ros.py`. JSON leaves out what is zero."""
    frames = [each["value"][0] for each in message["header"].get("data", []) if each["key"] == "frame_id"]
    heard = {"frame": frames[0] if frames else message.get("frameId")}
    if kind == "LaserScan":
        start = message["verticalCount"] // 2 * message["count"]  # ros_gz_bridge takes the middle channel
        ranges = list(map(float, message["ranges"][start : start + message["count"]]))
        heard |= {"ranges": ranges, "first": message["angleMin"], "step": message["angleStep"]}
    elif kind == "PointCloudPacked":
        numbers = array.array("f", base64.b64decode(message["data"]))
        starts = [
            (row * message["width"] + message["width"] // 2) * message["pointStep"] // 4
            for row in range(message["height"])
        ]
        heard |= {"rows": message["height"], "column": [list(numbers[start : start + 3]) for start in starts]}
    elif kind == "Image":
        width = message["width"]
        heard["size"] = [width, message["height"]]
        if message["step"] == 4 * width:
            heard["column"] = list(array.array("f", base64.b64decode(message["data"]))[width // 2 :: width])
    elif kind == "CameraInfo":
        heard["focal"] = message["intrinsics"]["k"][0]
    elif kind == "IMU":
        heard["up"] = message["linearAcceleration"]["z"]
    elif kind == "NavSat":
        heard["place"] = [message.get(key, 0) for key in ("latitudeDeg", "longitudeDeg", "altitude")]
    elif kind == "Wrench":
        heard |= {key: [message[key].get(axis, 0) for axis in "xyz"] for key in ("force", "torque")}
    elif kind == "Contacts":
        heard["touches"] = [contact["collision2"]["name"] for contact in message["contact"]]
    return heard


subprocess.Popen(["gz", "sim", "-s", "-r", world], stdout=sys.stderr)  # all end with the process namespace
while not Listener("/clock").message().get("sim", {}).get("sec"):
    pass
listeners = {topic: Listener(topic) for topic in topics}
heard = {}
for topic in sorted(topics, key=lambda topic: topic in silent):
    if topic not in silent or listeners[topic].process.poll() is not None:
        heard[topic] = plain(topics[topic].removeprefix("gz.msgs."), listeners[topic].message())
        print("Heard", topic, file=sys.stderr)  # so that a run that times out shows how far it got
print(json.dumps(heard), flush=True)
