"""The types of each call's keywords. tools/python/write_options.py writes this file from the option table."""

from typing import TypedDict

from ._types import Bones, File, Files, Pairs, Progress, Words

# ruff: noqa: UP013
# fmt: off
CheckOptions = TypedDict("CheckOptions", {"plan": str | None, "up": str | None, "forward": str | None,
    "fingers": int | None, "model": File | None, "textures": Files | None, "backend": str | None,
    "device": int | None, "threads": int | None, "progress": Progress | None}, total=False)
RigOptions = TypedDict("RigOptions", {"brief": Files | None, "replace": bool | None,
    "force": bool | None, "save_skeleton": File | None, "controls": bool | None, "face": bool | None,
    "no_face": bool | None, "no_refine": bool | None, "plan": str | None, "up": str | None,
    "forward": str | None, "fingers": int | None, "model": File | None, "names": File | None,
    "skeleton": Bones | None, "landmarks": Bones | None, "max_joints": int | None,
    "leave_out": Words | None, "chain": Pairs | None, "no_auto_chains": bool | None,
    "rest_pose": str | None, "separate": bool | None, "method": str | None, "influences": int | None,
    "param": Pairs | None, "quality": str | None, "rigid": Pairs | None, "clip": Files | None,
    "take": Words | None, "map": File | None, "speed": float | None, "fps": float | None,
    "root_motion": bool | None, "no_springs": bool | None, "repair": Words | None,
    "threshold": Pairs | None, "preview": File | None, "test_clip": bool | None, "profile": str | None,
    "height": float | None, "ground": bool | None, "author": str | None, "license": str | None,
    "size": float | None, "pose": str | None, "base": float | None, "wall": float | None,
    "clearance": float | None, "textures": Files | None, "report": File | None, "backend": str | None,
    "device": int | None, "threads": int | None, "progress": Progress | None}, total=False)
BindOptions = TypedDict("BindOptions", {"skeleton": Bones | None, "replace": bool | None,
    "landmarks": Bones | None, "local": bool | None, "only": Words | None, "lock": Words | None,
    "lock_part": Words | None, "method": str | None, "influences": int | None, "param": Pairs | None,
    "quality": str | None, "rigid": Pairs | None, "profile": str | None, "height": float | None,
    "ground": bool | None, "author": str | None, "license": str | None, "size": float | None,
    "pose": str | None, "base": float | None, "wall": float | None, "clearance": float | None,
    "textures": Files | None, "report": File | None, "backend": str | None, "device": int | None,
    "threads": int | None, "progress": Progress | None}, total=False)
TestOptions = TypedDict("TestOptions", {"repair": Words | None, "threshold": Pairs | None,
    "preview": File | None, "test_clip": bool | None, "output": File | None, "poses_from": File | None,
    "influences": int | None, "textures": Files | None, "report": File | None, "backend": str | None,
    "device": int | None, "threads": int | None, "progress": Progress | None}, total=False)
AnimateOptions = TypedDict("AnimateOptions", {"clip": Files | None, "take": Words | None,
    "map": File | None, "speed": float | None, "fps": float | None, "root_motion": bool | None,
    "no_springs": bool | None, "profile": str | None, "height": float | None, "ground": bool | None,
    "author": str | None, "license": str | None, "size": float | None, "pose": str | None,
    "base": float | None, "wall": float | None, "clearance": float | None, "textures": Files | None,
    "report": File | None, "backend": str | None, "device": int | None, "threads": int | None,
    "progress": Progress | None}, total=False)
PoseOptions = TypedDict("PoseOptions", {"fps": float | None, "profile": str | None,
    "height": float | None, "ground": bool | None, "author": str | None, "license": str | None,
    "size": float | None, "base": float | None, "wall": float | None, "clearance": float | None,
    "textures": Files | None, "report": File | None, "backend": str | None, "device": int | None,
    "threads": int | None, "progress": Progress | None}, total=False)
ConvertOptions = TypedDict("ConvertOptions", {"profile": str | None, "height": float | None,
    "ground": bool | None, "author": str | None, "license": str | None, "size": float | None,
    "pose": str | None, "base": float | None, "wall": float | None, "clearance": float | None,
    "textures": Files | None, "report": File | None, "backend": str | None, "device": int | None,
    "threads": int | None, "progress": Progress | None}, total=False)
TransferOptions = TypedDict("TransferOptions", {"no_clips": bool | None, "replace": bool | None,
    "influences": int | None, "profile": str | None, "height": float | None, "ground": bool | None,
    "author": str | None, "license": str | None, "size": float | None, "pose": str | None,
    "base": float | None, "wall": float | None, "clearance": float | None, "textures": Files | None,
    "report": File | None, "backend": str | None, "device": int | None, "threads": int | None,
    "progress": Progress | None}, total=False)
EvalOptions = TypedDict("EvalOptions", {"clip": str | None, "poses": int | None, "backend": str | None,
    "device": int | None, "threads": int | None, "progress": Progress | None}, total=False)
CompareOptions = TypedDict("CompareOptions", {"method": Pairs | None, "weights": Pairs | Files | None,
    "influences": int | None, "repeats": int | None, "heat_maps": int | None, "clip": str | None,
    "poses": int | None, "backend": str | None, "device": int | None, "threads": int | None,
    "progress": Progress | None}, total=False)
ReadOptions = TypedDict("ReadOptions", {"backend": str | None, "device": int | None,
    "threads": int | None, "progress": Progress | None}, total=False)
VoxelizeOptions = TypedDict("VoxelizeOptions", {"resolution": int | None, "backend": str | None,
    "device": int | None, "threads": int | None, "progress": Progress | None}, total=False)
FitOptions = TypedDict("FitOptions", {"plan": str | None, "up": str | None, "forward": str | None,
    "fingers": int | None, "model": File | None, "force": bool | None, "backend": str | None,
    "device": int | None, "threads": int | None, "progress": Progress | None}, total=False)
WeighOptions = TypedDict("WeighOptions", {"method": str | None, "influences": int | None,
    "param": Pairs | None, "quality": str | None, "rigid": Pairs | None, "backend": str | None,
    "device": int | None, "threads": int | None, "progress": Progress | None}, total=False)
