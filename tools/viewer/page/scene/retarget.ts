// Giving one rig the pose of another, whatever their names, axes and helpers.
import { Matrix4, Vector3 } from "three";
import type { Joint, Model } from "./model";
import { applyDrivers, setShape, shapeOf } from "./posing";

/** What the joint does to the skin that it holds. */
const motionOf = ({ node, matrix }: Joint): Matrix4 => matrix.clone().invert().premultiply(node.matrixWorld);

/** Each joint turns in the world as its counterpart does, and slides as far from where the joint above would put it. */
export function follow(model: Model, leader: Model): void {
  model.toRest();
  const motions = new Map<Joint | null, { own: Matrix4; lead: Matrix4 }>();
  for (const joint of model.joints) {
    const above = motions.get(joint.parent) ?? { own: new Matrix4(), lead: new Matrix4() };
    const twin = joint.notes.drive ? undefined : leader.counterpart(joint);
    motions.set(joint, above);
    if (!twin) continue;
    const lead = motionOf(twin);
    const slide = twin.place.clone().applyMatrix4(lead).sub(twin.place.clone().applyMatrix4(above.lead));
    const target = joint.place.clone().applyMatrix4(above.own).add(slide);
    const own = lead.clone().setPosition(new Vector3());
    own.setPosition(target.sub(joint.place.clone().applyMatrix4(own)));
    motions.set(joint, { own, lead });
    const { node } = joint;
    node.parent?.updateWorldMatrix(true, false);
    const local = (node.parent?.matrixWorld.clone() ?? new Matrix4()).invert().multiply(own).multiply(joint.matrix);
    local.decompose(node.position, node.quaternion, node.scale);
  }
  for (const name of leader.shapes()) setShape(model, name, shapeOf(leader, name));
  applyDrivers(model);
  model.root.updateMatrixWorld(true);
}
