"""Who may use `sinew serve`, and what an upload can reach. Every secret here is a file of the test's own."""

import base64
import json
import os
import socket
import stat
import struct
import subprocess
import unittest
import warnings
import zipfile
import zlib

from service_case import BUILD, ServiceCase, model, zipped

TOKEN = "a-token-of-the-tests-own"
TRIANGLE = struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 1, 0)


def chunk(kind, content):
    return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))


PICTURE = b"\x89PNG\r\n\x1a\n" + b"".join(
    [
        chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 0, 0, 0, 0)),
        chunk(b"tEXt", b"Comment\0SECRET"),
        chunk(b"IDAT", zlib.compress(b"\0\0")),
        chunk(b"IEND", b""),
    ]
)


def gltf(buffer=None, image=None):
    bounds = {"min": [0, 0, 0], "max": [1, 1, 0]}
    document = {
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": 36, "uri": buffer or "data:;base64," + base64.b64encode(TRIANGLE).decode()}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", **bounds}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "nodes": [{"mesh": 0}],
        "scenes": [{"nodes": [0]}],
    }
    if image:
        document.update(images=[{"uri": image}], textures=[{"source": 0}])
        document["materials"] = [{"emissiveTexture": {"index": 0}}]
        document["meshes"][0]["primitives"][0]["material"] = 0
    return {"a.gltf": json.dumps(document)}


def obj(image):
    mesh = "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"
    return {"a.obj": mesh, "a.mtl": f"newmtl m\nmap_Kd {image}\n"}


class Guard(ServiceCase):
    def test_loopback_checks_host_and_origin(self):
        self.start()
        own = f"127.0.0.1:{self.service.port}"
        for host in ("localhost", "LOCALHOST:9", "[::1]:80", own):
            self.call("GET", "/v1/jobs", Host=host, Origin=f"http://{host}")
        for host in ("site.example", "localhost.site.example", "127.0.0.1.site.example:80", ""):
            self.call("GET", "/", status=403, Host=host)
        for origin in ("http://site.example", "null", "http://127.0.0.1:1", f"http://{own}.site.example"):
            self.upload("a.glb", b"x", 403, Origin=origin)
        self.assertEqual(self.stored(), set())

    def test_by_default_others_need_the_token_in_the_data_folder(self):
        (self.scratch / "data").mkdir(mode=0o755)
        self.start()
        for name in ("token", "versions", "service.sqlite", "service.sqlite-wal"):
            self.assertEqual((self.service.data / name).stat().st_mode & 0o077, 0, name)
        token = (self.service.data / "token").read_text().strip()
        self.call("GET", "/v1/jobs")
        self.call("GET", "/v1/jobs", status=401, X_Forwarded_For="127.0.0.1")
        self.call("GET", "/v1/jobs", X_Forwarded_For="127.0.0.1", Authorization=f"Bearer {token}")
        self.assertNotIn(token, self.service.log.read_text())
        self.service.kill()
        self.start()
        self.call("GET", "/v1/jobs", X_Forwarded_For="127.0.0.1", Authorization=f"Bearer {token}")

    @unittest.skipUnless(os.geteuid() == 0, "only root can make a socket as another user")
    def test_another_user_is_refused(self):
        self.start()
        self.client.connection.close()
        os.seteuid(65534)
        try:
            self.client.connection.sock = socket.socket()
        finally:
            os.seteuid(0)
        self.client.connection.sock.connect(("127.0.0.1", self.service.port))
        self.call("GET", "/v1/jobs", status=401)
        self.call("GET", "/v1/jobs", Authorization="Bearer " + (self.service.data / "token").read_text().strip())

    def test_a_token_guards_all_but_the_page_and_health(self):
        (self.scratch / "token").write_text(TOKEN + "\n")
        self.start("--token-file", str(self.scratch / "token"))
        for path, operations in self.contract.document["paths"].items():
            for method, operation in operations.items():
                self.call(method.upper(), path, status=200 if operation.get("security") == [] else 401)
        for wrong in (TOKEN, "Bearer ", f"Bearer {TOKEN[:-1]}", f"Bearer {TOKEN * 2}", f"Basic {TOKEN}"):
            self.call("GET", "/v1/jobs", status=401, Authorization=wrong)
        self.call("GET", "/v1/jobs", Authorization=f"bearer {TOKEN}", Host="rigs.example")
        self.assertNotIn(TOKEN, self.service.log.read_text())

        self.service.kill()
        self.start(env={**os.environ, "SINEW_TOKEN": TOKEN})
        self.call("GET", "/v1/jobs", status=401)
        self.headers = {"Authorization": f"Bearer {TOKEN}"}
        self.work("check", input=self.upload("a.glb", model()))
        with open(f"/proc/{self.service.workers()[0]}/environ") as environment:
            self.assertNotIn(TOKEN, environment.read())

    def test_it_does_not_start_unguarded(self):
        for words, token, said in [
            (["--host", "0.0.0.0"], "", "there is no token"),
            ([], "short", "16 or more"),
            (["--token-file", "/dev/null"], "", "holds no token"),
        ]:
            command = [BUILD / "sinew", "serve", "--port", "0", "--data", self.scratch / "data", *words]
            environment = {**os.environ, "SINEW_TOKEN": token}
            ended = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)
            self.assertEqual((ended.returncode, said in ended.stderr), (2, True), ended.stderr)


class Files(ServiceCase):
    def setUp(self):
        super().setUp()
        self.start("--max-upload", "1")
        self.snake = self.upload("snake.glb", model())

    def converted(self, files):
        job = self.submit("convert", input=self.upload("a.zip", zipped(files)))
        job = self.call("GET", f"/v1/jobs/{job['id']}?wait=300").json()
        return self.content(job) if job["result"] else b""

    def test_options_name_only_uploads(self):
        secret = self.scratch / "secret.json"
        secret.write_text("{}")
        paths = [str(secret), "../../secret.json", f"{self.snake}/../../../secret.json", f"idle,{secret}"]
        schemas = self.contract.document["components"]["schemas"]
        tried = set()
        for command in schemas["Command"]["enum"]:
            schema = schemas[command.title() + "Request"]
            needed = {key: self.snake for key in schema["required"] if key != "command"}
            # Whatever the command line calls a file, the service withholds or checks.
            usage = subprocess.run([BUILD / "sinew", command, "--help"], capture_output=True, text=True).stdout
            lines = [line.split() for line in usage.splitlines() if line.startswith("  ")]
            files = [words[0] for words in lines if any(kind in words[1] for kind in ("FILE", "DIR", "LIBRARY"))]
            for key in {name.split("--")[-1].replace("-", "_").replace("clips", "clip") for name in files} | {"names"}:
                tried.add(key)
                for path in paths:
                    self.submit(command, 422, **{**needed, key: path})
        self.assertLessEqual({"input", "output", "brief", "clip", "plugin", "pose", "report", "textures"}, tried)
        self.submit("rig", 422, input=self.snake, clip=f"idle,{self.snake}")
        self.submit("rig", 422, input=self.snake, output=f"{self.snake}/snake.glb")
        for name in ("../../../secret.json", "..%2F..%2Fservice.sqlite"):
            self.call("GET", f"/v1/versions/{self.snake}/files/{name}", status=404)
        self.call("GET", "/v1/versions/../archive", status=404)
        self.call("DELETE", "/v1/versions/..", status=404)

    def test_a_model_reaches_only_its_own_upload(self):
        (self.scratch / "secret.png").write_bytes(PICTURE)
        (self.scratch / "secret.bin").write_bytes(TRIANGLE)
        other = self.upload("secret.png", PICTURE)
        for make in (lambda image: gltf(image=image), obj):
            inside = {f"source/{name}": content for name, content in make("../maps/a.png").items()}
            self.assertIn(b"SECRET", self.converted({**inside, "maps/a.png": PICTURE}))
            for image in ("../../../secret.png", f"../{other}/secret.png", f"{self.scratch}/secret.png"):
                self.assertNotIn(b"SECRET", self.converted(make(image)), image)
        self.assertIn(TRIANGLE, self.converted({**gltf(buffer="a.bin"), "a.bin": TRIANGLE}))
        for buffer in ("../../../secret.bin", f"{self.scratch}/secret.bin", f"file://{self.scratch}/secret.bin"):
            self.assertEqual(self.converted(gltf(buffer=buffer)), b"")

    def test_the_command_line_reaches_that_far_when_told_to(self):
        (self.scratch / "secret.png").write_bytes(PICTURE)
        folder = self.service.data / "versions/by-hand"
        folder.mkdir()
        (folder / "a.gltf").write_text(gltf(image="../../../secret.png")["a.gltf"])
        subprocess.run(
            [BUILD / "sinew", "convert", "a.gltf", "-o", "a.glb", "--textures", self.scratch],
            cwd=folder,
            capture_output=True,
        )
        self.assertIn(b"SECRET", (folder / "a.glb").read_bytes())

    def test_a_brief_reaches_only_its_own_upload(self):
        rig = self.work("rig", input=self.snake, save_skeleton="bones.json")["result"]["id"]
        bones = self.call("GET", f"/v1/versions/{rig}/files/bones.json").body
        (self.scratch / "bones.json").write_bytes(bones)

        def brief(key, path):
            files = {"brief.json": json.dumps({"format": "sinew-brief/1", key: path}), "bones.json": bones}
            return self.upload("brief.zip", zipped(files)) + "/brief.json"

        self.work("rig", input=self.snake, brief=brief("landmarks", "bones.json"))
        for key in ("landmarks", "skeleton", "names"):
            for path in (f"{self.scratch}/bones.json", f"../{rig}/bones.json", "../../../absent.json"):
                job = self.work("rig", "failed", input=self.snake, brief=brief(key, path))
                self.assertIn("outside the folders", job["error"]["cause"])

    def test_it_fetches_no_url(self):
        with socket.create_server(("127.0.0.1", 0)) as bait:
            url = f"http://127.0.0.1:{bait.getsockname()[1]}/a.png"
            self.assertEqual(self.converted(gltf(buffer=url)), b"")
            self.converted(gltf(image=url))
            self.submit("check", 422, input=url)
            bait.setblocking(False)
            self.assertRaises(BlockingIOError, bait.accept)

    def test_bad_archives_are_refused_and_leave_nothing(self):
        link = zipfile.ZipInfo("a.glb")
        link.external_attr = (stat.S_IFLNK | 0o777) << 16
        whole = zipped({"a.glb": model()})
        with warnings.catch_warnings(action="ignore"):
            twice = zipped([("a.glb", "x"), ("a.glb", "y")])
        for said, archive in [
            ("points outside", zipped({"../../../escaped": "x"})),
            ("points outside", zipped({"a\\..\\..\\..\\..\\escaped": "x"})),
            ("points outside", zipped({f"{self.scratch}/escaped": "x"})),
            ("is a link", zipped([(link, str(self.scratch))])),
            ("more than the limit", zipped({"a": bytes(3_000_000), "b": bytes(3_000_000)})),
            ("10,000 entries", zipped({f"{k}/": "" for k in range(10_001)})),
            ("too long a path", zipped({"a/" * 20 + "a": "x"})),
            ("cannot be made", twice),
            ("no file", zipped({"a/": ""})),
            ("damaged", whole[:-99]),
            ("damaged", whole[:999] + bytes(9) + whole[1008:]),
        ]:
            problem = self.upload("a.zip", archive, 422)
            self.assertEqual((problem["file"], said in problem["cause"]), ("a.zip", True), problem)
        self.assertEqual(self.stored(), {self.snake})
        self.assertFalse((self.scratch / "escaped").exists())


if __name__ == "__main__":
    unittest.main()
