#include "io/import/helper/fbx/takes.hpp"

#include <algorithm>
#include <cmath>

namespace sinew::fbx {
namespace {

constexpr std::string_view layer_weight = "Weight";

Quaternion slerp_between(const Quaternion& from, const Quaternion& to, double fraction) {
    Quaternion between;
    Quaternion::Interpolate(between, from, to, fraction);
    return between.Normalize();
}

double signed_power(double base, double exponent) {
    return exponent == 0 ? 1 : std::copysign(std::pow(std::abs(base), exponent), base);
}

}  // namespace

NodePose CompensatedPose::merged() const {
    // A mirror on the far side of a rotation flips the parts of its axis.
    NodePose whole = pose;
    for (int axis = 0; axis < 3; ++axis) {
        whole.translation[axis] *= compensation[axis];
        whole.rotation[axis] *= std::copysign(1, compensation[(axis + 1) % 3] * compensation[(axis + 2) % 3]);
        whole.scale[axis] *= compensation[axis];
    }
    return whole;
}

Take::Take(const File& file, const NodeTree& tree, const Object& stack) : name(stack.name()), tree_(tree) {
    const std::vector<const Object*> layers = stack.sources("AnimationLayer");
    const bool solo = std::ranges::any_of(layers, [](const Object* layer) { return layer->number("Solo") != 0; });
    double first = HUGE_VAL, last = -HUGE_VAL;
    bool goes_on = false;
    for (const Object* layer : layers) {
        const bool silent = layer->number("Mute") != 0 || (solo && layer != layers[0] && layer->number("Solo") == 0);
        layers_.push_back({layer, static_cast<Blend>(std::clamp(layer->number("BlendMode"), 0.0, 2.0)),
                           layer->number(layer_weight, 100), layer->number("RotationAccumulationMode") == 0,
                           layer->number("ScaleAccumulationMode") == 0});
        if (silent) continue;
        for (const Object* group : layer->sources("AnimationCurveNode")) {
            const auto [target, property] = group->driven;
            const bool single = property == deform_percent || property == layer_weight;
            if (!single && property != lcl_translation && property != lcl_rotation && property != lcl_scaling) continue;
            Track track{layers_.size() - 1};
            for (unsigned axis = 0; axis < (single ? 1 : 3); ++axis) {
                const std::string component = "d|" + (single ? std::string(property) : std::string(1, "XYZ"[axis]));
                const double unchanged = layer == layers[0] ? target->number(property, property == lcl_scaling, axis)
                                                            : property == lcl_scaling;
                track.constant[axis] = group->number(component, unchanged);
                Curve& curve = track.curves[axis];
                for (const auto& [source, input] : group->inputs) {
                    if (source->kind != "AnimationCurve" || (input != component && !single)) continue;
                    curve = Curve(*source->record, file.ticks_a_second);
                }
                if (curve.empty()) continue;
                first = std::min(first, curve.first_time());
                last = std::max(last, curve.last_time());
                goes_on = goes_on || curve.goes_on();
            }
            tracks_[{target, property}].push_back(std::move(track));
        }
    }
    if (first > last) return;
    // The take's span cuts its curves. Where it is only the length of the timeline, the last key ends the clip.
    start = stack.number("LocalStart") / file.ticks_a_second;
    end = stack.number("LocalStop") / file.ticks_a_second;
    if (end <= start) std::tie(start, end) = std::pair(first, last);
    if (!goes_on) end = std::clamp(last, start, end);
}

Vector Take::Track::at(double time) const {
    Vector vector = constant;
    for (unsigned axis = 0; axis < 3; ++axis) {
        if (!curves[axis].empty()) vector[axis] = curves[axis].at(time);
    }
    return vector;
}

const std::vector<Take::Track>& Take::tracks(const Object* object, std::string_view property) const {
    static const std::vector<Track> none;
    const auto found = tracks_.find({object, property});
    return found == tracks_.end() ? none : found->second;
}

bool Take::animates(const Object* object, std::string_view property) const {
    return !tracks(object, property).empty();
}

bool Take::changes(const Object* object, std::string_view property) const {
    return std::ranges::any_of(tracks(object, property),
                               [](const Track& track) { return !std::ranges::all_of(track.curves, &Curve::flat); });
}

void Take::add_breaks(const Object* object, std::string_view property, std::vector<double>& times) const {
    for (const Track& track : tracks(object, property)) {
        for (const Curve& curve : track.curves) curve.add_breaks(start, end, times);
        if (property != layer_weight) add_breaks(layers_[track.layer].object, layer_weight, times);
    }
}

void Take::add_scale_breaks(int node, std::vector<double>& times) const {
    for (; node > 0; node = tree_.nodes[node].parent) {
        add_breaks(tree_.nodes[node].object, lcl_scaling, times);
        if (tree_.nodes[node].inheritance == ScaleInheritance::plain) return;
    }
}

double Take::weight(const Track& track, double time) const {
    const Layer& layer = layers_[track.layer];
    const std::vector<Track>& keyed = tracks(layer.object, layer_weight);
    return std::clamp((keyed.empty() ? layer.percent : keyed[0].at(time).x) / 100, 0.0, 1.0);
}

Vector Take::value(const Object* object, std::string_view property, Vector saved, double time) const {
    for (const Track& track : tracks(object, property)) {
        const Layer& layer = layers_[track.layer];
        const Vector own = track.at(time);
        if (track.layer == 0 || layer.blend == Blend::override) {
            saved = own;
            continue;
        }
        const double fraction = weight(track, time), kept = layer.blend == Blend::additive ? 1 : 1 - fraction;
        for (unsigned axis = 0; axis < 3; ++axis) {
            saved[axis] = property == lcl_scaling && layer.multiplies_scales
                              ? signed_power(saved[axis], kept) * signed_power(own[axis], fraction)
                              : kept * saved[axis] + fraction * own[axis];
        }
    }
    return saved;
}

Quaternion Take::rotation(const Node& node, double time) const {
    const std::vector<Track>& all = tracks(node.object, lcl_rotation);
    if (std::ranges::none_of(all, [&](const Track& t) { return t.layer > 0 && layers_[t.layer].composes_rotations; })) {
        return euler_rotation(value(node.object, lcl_rotation, node.angles, time), node.rotation_order);
    }
    Quaternion whole = euler_rotation(node.angles, node.rotation_order);
    for (const Track& track : all) {
        const Blend blend = track.layer == 0 ? Blend::override : layers_[track.layer].blend;
        const Quaternion own = euler_rotation(track.at(time), node.rotation_order);
        whole = blend == Blend::override   ? own
                : blend == Blend::additive ? whole * slerp_between({}, own, weight(track, time))
                                           : slerp_between(whole, own, weight(track, time));
    }
    return whole;
}

/// What multiplies the node's own scale, along its own axes.
Vector Take::inherited_scale(int node, double time) const {
    const Node& own = tree_.nodes[node];
    if (own.inheritance == ScaleInheritance::plain) return {1, 1, 1};
    return own.inheritance == ScaleInheritance::compensated ? inherited_scale(own.parent, time)
                                                            : passed_scale(own.parent, time);
}

Vector Take::passed_scale(int node, double time) const {
    const Node& own = tree_.nodes[node];
    return value(own.object, lcl_scaling, own.scale, time).SymMul(inherited_scale(node, time));
}

CompensatedPose Take::pose(int node, double time) const {
    const Node& own = tree_.nodes[node];
    CompensatedPose result{own.pose(value(own.object, lcl_translation, own.translation, time), rotation(own, time),
                                    value(own.object, lcl_scaling, own.scale, time))};
    if (own.inheritance == ScaleInheritance::plain) return result;
    const Vector above = passed_scale(own.parent, time), inherited = inherited_scale(node, time);
    for (unsigned axis = 0; axis < 3; ++axis) {
        if (!std::isnormal(static_cast<float>(above[axis]))) continue;  // Nothing undoes a scale of zero.
        result.compensation[axis] = 1 / above[axis];
        result.pose.translation[axis] *= above[axis];
        result.pose.scale[axis] *= inherited[axis];
    }
    return result;
}

std::vector<double> Take::shape_weights(const NodeMesh& mesh, double time) const {
    std::vector<double> weights;
    for (const BlendChannel& channel : mesh.channels) {
        channel.add_weights(value(channel.object, deform_percent, Vector(channel.percent), time).x, weights);
    }
    return weights;
}

}  // namespace sinew::fbx
