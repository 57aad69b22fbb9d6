"""The peer: PyBADS with its default options, on plain NumPy likelihoods.

It runs in an environment of its own, and imports nothing of Forethought. For each line of JSON on
standard input it fits one participant, and prints its time and its log-likelihood.
"""

import contextlib
import io
import json
import sys
import time

import numpy as np
from pybads import BADS
from scipy.signal import lfilter
from scipy.special import softmax


def knight(data):
    distance, keys = np.array(data["expected_distance"]), np.array(data["keys"])
    pressed, rows = np.eye(8)[keys], np.arange(len(keys))

    def loglik(beta, eta, omega):
        trace = lfilter([0, eta], [1, eta - 1], pressed, axis=0)
        planned, habit = softmax(-beta * distance, axis=1), softmax(beta * trace, axis=1)
        return np.log((omega * planned + (1 - omega) * habit)[rows, keys] + 1e-300).sum()

    return loglik


def dcm(data):
    distance, away, back = (np.array(data[name]) for name in ("distance", "away", "back"))
    kinds, slots, ranges = (np.array(data[name]) for name in ("kinds", "slots", "ranges"))
    counts = np.array(data["counts"])
    plans = np.arange(len(slots))
    contexts = slots[plans, (slots >= 0).argmax(axis=1)] // 3
    mine, rival = np.nonzero(contexts[:, None] == contexts)
    begins_with = (plans >= ranges[:, [2]]) & (plans < ranges[:, [3]])

    def loglik(beta, gamma, eta, nr):
        value = (gamma ** (eta * distance + (1 - eta) * away) - nr * back)[kinds]
        logits = np.where(kinds >= 0, beta * value, -np.inf)[:-1].reshape(-1, 3)
        p = np.append(softmax(logits, axis=1), 1)[slots].prod(axis=1)
        lead = value[slots[mine, -1]] - value[slots[rival, -1]]
        below = np.bincount(mine, p[rival] * (lead > 1e-12))
        upto = np.bincount(mine, p[rival] * (lead >= -1e-12))
        return counts @ np.log(begins_with @ (p * (upto**2 + upto * below + below**2)))

    return loglik


for number, line in enumerate(sys.stdin):
    job = json.loads(line)
    loglik = {"dcm": dcm, "knight": knight}[job["task"]](job)
    low, high = np.array(job["bounds"], dtype=float).T
    margin = (high - low) * 0.05
    np.random.seed(number)
    began = time.perf_counter()
    with contextlib.redirect_stdout(io.StringIO()):
        search = BADS(
            lambda x, loglik=loglik: -loglik(*np.ravel(x)),
            (low + high) / 2,
            low,
            high,
            low + margin,
            high - margin,
            options={"display": "off"},
        )
        found = search.optimize()
    seconds = time.perf_counter() - began
    answer = {"seconds": seconds, "loglik": -found["fval"], "check": loglik(*job["ours"])}
    print(json.dumps(answer), flush=True)
