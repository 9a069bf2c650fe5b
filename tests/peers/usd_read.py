"""Opens USD files with OpenUSD, checks them and plays their clips. tests/io/export/readers.py describes the tasks."""

import json
import sys
from pathlib import Path

from pxr import Gf, Usd, UsdGeom, UsdShade, UsdSkel, UsdUtils, UsdValidation, Vt


def complaints(model, stage):
    checker = UsdUtils.ComplianceChecker()
    checker.CheckCompliance(model)
    validators = UsdValidation.ValidationContext(UsdValidation.ValidationRegistry().GetOrLoadAllValidators())
    found = [error.GetMessage() for error in validators.Validate(stage)]
    return checker.GetErrors() + checker.GetFailedChecks() + checker.GetWarnings() + found


def shown_points(mesh, skeletons, time):
    prim = mesh.GetPrim()
    points = Vt.Vec3fArray(mesh.GetPointsAttr().Get())
    matrix = mesh.ComputeLocalToWorldTransform(time)
    if skeleton := UsdSkel.BindingAPI(prim).GetInheritedSkeleton():
        query, skin = skeletons.GetSkelQuery(skeleton), skeletons.GetSkinningQuery(prim)
        if skin.HasBlendShapes():
            animation, shapes = query.GetAnimQuery(), UsdSkel.BlendShapeQuery(UsdSkel.BindingAPI(prim))
            weights = dict(zip(animation.GetBlendShapeOrder(), animation.ComputeBlendShapeWeights(time), strict=True))
            assert shapes.ComputeDeformedPoints(
                *shapes.ComputeSubShapeWeights([weights[name] for name in skin.GetBlendShapeOrder()]),
                shapes.ComputeBlendShapePointIndices(),
                shapes.ComputeSubShapePointOffsets(),
                points,
            )
        if skin.HasJointInfluences():
            assert skin.ComputeSkinnedPoints(query.ComputeSkinningTransforms(time), points, time)
            matrix = skeleton.ComputeLocalToWorldTransform(time)
    return [list(matrix.Transform(Gf.Vec3d(point))) for point in points]


def facts(stage, meshes):
    prims = list(stage.Traverse())
    users = [prim for prim in prims if prim.IsA(UsdGeom.Mesh) or prim.IsA(UsdGeom.Subset)]
    materials = [UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial()[0] for prim in users]
    colours = {item.GetPrim().GetName(): item.ComputeSurfaceSource()[0].GetInput("diffuseColor") for item in materials}
    files = [prim.GetAttribute("inputs:file").Get() for prim in prims if prim.HasAttribute("inputs:file")]
    primvars = [item for mesh in meshes for item in UsdGeom.PrimvarsAPI(mesh).GetPrimvarsWithAuthoredValues()]
    return {
        "materials": {name: list(colour.Get()) for name, colour in colours.items()},
        "images": sorted({file.resolvedPath for file in files} - {""}),
        "faces": [size for mesh in meshes for size in mesh.GetFaceVertexCountsAttr().Get()],
        "uv_sets": len({item.GetName() for item in primvars if item.GetTypeName().role == "TextureCoordinate"}),
        "coloured": any(item.GetTypeName().role == "Color" for item in primvars),
        "nodes": {
            prim.GetName(): {
                "parent": prim.GetParent().GetName(),
                "notes": prim.GetAttribute("userProperties:sinew").Get(),
            }
            for prim in prims
            if prim.IsA(UsdGeom.Xform)
        },
        "shapes": sorted(prim.GetName() for prim in prims if prim.IsA(UsdSkel.BlendShape)),
    }


for task in json.loads(Path(sys.argv[-1]).read_text()):
    stage = Usd.Stage.Open(task["model"])
    assert (UsdGeom.GetStageUpAxis(stage), UsdGeom.GetStageMetersPerUnit(stage)) == ("Y", 1)
    meshes = [UsdGeom.Mesh(prim) for prim in stage.Traverse() if prim.IsA(UsdGeom.Mesh)]
    skeletons = UsdSkel.Cache()
    if root := UsdSkel.Root(stage.GetDefaultPrim()):
        skeletons.Populate(root, Usd.PrimDefaultPredicate)
    poses = []
    for clip, seconds in task["samples"]:
        time = Usd.TimeCode.Default()
        if clip is not None:
            start, _ = stage.GetRootLayer().customLayerData["clips"][clip]
            time = Usd.TimeCode(start + seconds * stage.GetTimeCodesPerSecond())
        poses.append([point for mesh in meshes for point in shown_points(mesh, skeletons, time)])
    answer = {"poses": poses, "complaints": complaints(task["model"], stage), **facts(stage, meshes)}
    Path(task["answer"]).write_text(json.dumps(answer))
