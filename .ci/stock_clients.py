"""Stock clients against a running demo, whose addresses .ci/run puts in the environment."""

import json
import os
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

import grpc
import numpy as np
import tritonclient.grpc
import tritonclient.http
from confluent_kafka import Producer
from tritonclient.utils import InferenceServerException, np_to_triton_dtype

GRPC, HTTP, KAFKA = (os.environ[name] for name in ("GRAMLINE_SERVER", "HTTP_URL", "KAFKA"))
PROTO = Path(__file__).resolve().parent.parent / "proto/src/main/proto"
SAMPLES = 600
ROWS = np.array([[0.25, -0.5], [-0.75, 0.125], [0.5, 0.5]])
REQUEST = {"model": "plane", "rows": [{"vector": row} for row in ROWS.tolist()]}


def run(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, timeout=60).stdout


def grpcurl(method: str, request: dict) -> dict:
    return json.loads(run("grpcurl", "-plaintext", "-d", json.dumps(request), GRPC, "gramline.v1." + method))


def curl(path: str, *options: str) -> dict:
    return json.loads(run("curl", "-sS", "--noproxy", "*", *options, HTTP + path))


def values(response: dict) -> list[float]:
    return [prediction["value"] for prediction in response["predictions"]]


def produce_plane() -> None:
    """Sends JSON samples with record keys that differ, repeat or are absent, so they land on many partitions."""
    producer = Producer({"bootstrap.servers": KAFKA})
    for i, (a, b) in enumerate(np.random.default_rng(1).uniform(-1, 1, (SAMPLES, 2))):
        sample = {"model": "plane", "features": {"a": a, "b": b}, "label": 3 * a - 2 * b + 1}
        producer.produce("gramline-samples-json", json.dumps(sample), key=[None, "same", f"key-{i}"][i % 3])
    assert producer.flush(60) == 0
    deadline = time.monotonic() + 120
    while int(curl("/v1/models/plane").get("samplesLearned", 0)) < SAMPLES and time.monotonic() < deadline:
        time.sleep(0.2)


class StockClients(unittest.TestCase):
    expected: list[float]

    @classmethod
    def setUpClass(cls) -> None:
        produce_plane()
        cls.expected = values(grpcurl("PredictionService/Predict", REQUEST))

    def assert_same(self, predictions: object) -> None:
        np.testing.assert_allclose(predictions, self.expected, rtol=1e-12, strict=True)

    def test_grpcurl_gets_a_prediction_from_the_demo(self) -> None:
        request = {"model": "demo", "rows": [{"features": {"temp": 21.5, "hour": 5, "city": "Oslo"}}]}
        truth = 60 + 30 * np.sin(21.5 / 6)
        self.assertAlmostEqual(values(grpcurl("PredictionService/Predict", request))[0], truth, delta=6)

    def test_a_kafka_producer_trains_one_model_whatever_its_record_keys(self) -> None:
        model = curl("/v1/models/plane")
        self.assertEqual((model["samplesLearned"], model["keys"]), (str(SAMPLES), 0))
        np.testing.assert_allclose(self.expected, ROWS @ [3, -2] + 1, atol=0.05)

    def test_curl(self) -> None:
        self.assert_same(values(curl("/v1/predict", "-d", json.dumps(REQUEST))))
        tensor = {"name": "input", "shape": ROWS.shape, "datatype": "FP64", "data": ROWS.tolist()}
        self.assert_same(curl("/v2/models/plane/infer", "-d", json.dumps({"inputs": [tensor]}))["outputs"][0]["data"])

    def test_a_client_generated_from_the_protos(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            protos = map(str, (PROTO / "gramline/v1").glob("*.proto"))
            outputs = (f"--python_out={folder}", f"--grpc_python_out={folder}")
            run(sys.executable, "-m", "grpc_tools.protoc", f"-I{PROTO}", *outputs, *protos)
            sys.path.insert(0, folder)
            from gramline.v1.prediction_service_pb2 import PredictRequest
            from gramline.v1.prediction_service_pb2_grpc import PredictionServiceStub

        with grpc.insecure_channel(GRPC) as channel:
            response = PredictionServiceStub(channel).Predict(PredictRequest(**REQUEST))
        self.assert_same([prediction.value for prediction in response.predictions])

    def test_tritonclient_over_grpc(self) -> None:
        self.check_triton(tritonclient.grpc, GRPC)

    def test_tritonclient_over_http(self) -> None:
        self.check_triton(tritonclient.http, HTTP.removeprefix("http://"))

    def check_triton(self, triton, address: str) -> None:
        def infer(model: str, **arrays: np.ndarray) -> np.ndarray:
            inputs = [triton.InferInput(name, a.shape, np_to_triton_dtype(a.dtype)) for name, a in arrays.items()]
            for tensor, array in zip(inputs, arrays.values()):
                tensor.set_data_from_numpy(array)
            return client.infer(model, inputs).as_numpy("prediction")

        with triton.InferenceServerClient(address) as client:
            self.assertTrue(client.is_server_live() and client.is_server_ready() and client.is_model_ready("plane"))
            self.assertFalse(client.is_model_ready("absent"))
            self.assertIn("gramline", str(client.get_server_metadata()))
            self.assertIn("FP64", str(client.get_model_metadata("plane")))
            for dtype in (np.float64, np.float32, np.float16):
                self.assert_same(infer("plane", input=ROWS.astype(dtype)))
            self.assert_same(infer("plane", b=ROWS[:, 1], a=ROWS[:, :1]))
            cities = np.array(["Oslo", "Pune"], dtype=object)
            demand = infer("demo", temp=np.array([9, 9]), hour=np.array([5, 5], dtype=np.uint8), city=cities)
            np.testing.assert_allclose(demand, [60 + 30 * np.sin(1.5), 90 + 30 * np.sin(3.5)], atol=6)
            with self.assertRaisesRegex(InferenceServerException, "3 values, but the model has 2"):
                infer("plane", input=np.zeros((1, 3)))


if __name__ == "__main__":
    unittest.main(verbosity=2)
