#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "quality/compare/comparison_page.hpp"
#include "quality/preview/palette.hpp"

namespace sinew {
namespace {

// In pixels: the whole plot, and the edges of the area between its axes.
constexpr double plot_width = 680, plot_height = 370, plot_left = 64, plot_right = 640, plot_top = 20,
                 plot_bottom = 320;

/// Time is on a logarithmic x axis over whole decades, and error on a linear y axis from zero.
class PlotAxes {
public:
    explicit PlotAxes(const std::vector<Standing>& standings) {
        constexpr double headroom = 1.08, wanted_lines = 5;
        std::vector<double> powers;
        double most = 1e-6;
        for (const Standing& standing : standings) {
            if (standing.means.contains("seconds")) powers.push_back(power_of(standing.means.at("seconds")));
            if (standing.finished > 0) most = std::max(most, headroom * standing.means.at("deform"));
        }
        if (!powers.empty()) {
            first_power_ = static_cast<int>(std::floor(std::ranges::min(powers) - 0.05));
            last_power_ = static_cast<int>(std::ceil(std::ranges::max(powers) + 0.05));
        }
        const double unit = std::pow(10, std::floor(std::log10(most / wanted_lines)));
        for (const double multiple : {10, 5, 2, 1}) {
            if (multiple * unit * wanted_lines >= most) step_ = multiple * unit;
        }
        lines_ = static_cast<int>(std::min(std::ceil(most / step_), wanted_lines));
    }

    [[nodiscard]] double x(double seconds) const {
        return std::lerp(plot_left, plot_right, (power_of(seconds) - first_power_) / (last_power_ - first_power_));
    }
    [[nodiscard]] double y(double error) const { return std::lerp(plot_bottom, plot_top, error / (step_ * lines_)); }

    [[nodiscard]] std::string grid() const {
        std::string svg;
        for (int line = 0; line <= lines_; ++line) {
            svg += fmt::format(R"(<path class="grid" d="M{0} {1:.1f}H{2}"/><text x="{3}" y="{1:.1f}" dy="4" )"
                               R"(text-anchor="end">{4:.3g}</text>)",
                               plot_left, y(line * step_), plot_right, plot_left - 8, line * step_);
        }
        for (int power = first_power_; power <= last_power_; ++power) {
            for (const int multiple : {1, 2, 5}) {
                if (multiple > 1 && (power == last_power_ || last_power_ - first_power_ > 3)) break;
                const double seconds = multiple * std::pow(10, power);
                svg += fmt::format(R"(<path class="grid" d="M{0:.1f} {1}V{2}"/><text x="{0:.1f}" y="{3}">{4:g}</text>)",
                                   x(seconds), plot_top, plot_bottom, plot_bottom + 18, seconds);
            }
        }
        return svg +
               fmt::format(R"(<text x="{}" y="{}">Mean seconds a model</text>)"
                           R"svg(<text transform="translate(14 {}) rotate(-90)">Mean deform, % of size</text>)svg",
                           (plot_left + plot_right) / 2, plot_height - 8, (plot_top + plot_bottom) / 2);
    }

private:
    static double power_of(double seconds) { return std::log10(std::max(seconds, 1e-6)); }

    int first_power_ = -2, last_power_ = 0, lines_ = 1;
    double step_ = 1;
};

}  // namespace

std::string comparison_plot(const Comparison& comparison) {
    const PlotAxes axes(comparison.standings);
    std::string svg = fmt::format(R"(<svg viewBox="0 0 {0} {1}" width="{0}" role="img" text-anchor="middle" )"
                                  R"(aria-label="Mean error against mean time; the table above has the figures">)",
                                  plot_width, plot_height) +
                      axes.grid();
    for (std::size_t k = 0; k < comparison.standings.size(); ++k) {
        const Standing& standing = comparison.standings[k];
        if (standing.finished == 0) continue;
        const std::string colour = css_colour(category_colour(k));
        const bool timed = standing.means.contains("seconds");
        const double x = timed ? axes.x(standing.means.at("seconds")) : plot_right + 16;
        const double y = axes.y(standing.means.at("deform"));
        if (!timed) {
            svg += fmt::format(R"(<path d="M{} {:.1f}H{}" stroke="{}" stroke-width="2" stroke-dasharray="6 4"/>)",
                               plot_left, y, x, colour);
        }
        svg += fmt::format(R"(<circle cx="{0:.1f}" cy="{1:.1f}" r="10" stroke="{2}"/>)"
                           R"(<text x="{0:.1f}" y="{1:.1f}" dy="4">{3}</text>)",
                           x, y, colour, k + 1);
    }
    return svg + "</svg>";
}

}  // namespace sinew
