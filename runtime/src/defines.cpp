#include "defines.hpp"

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <limits>

#include "type_names.hpp"

namespace shv::detail {
namespace {

const Constant* given_value(std::string_view name, const Options& options) {
    for (const Define& define : options.defines) {
        if (define.name == name) return &define.value;
    }
    return nullptr;
}

/// The fewest digits that give the same float.
std::string float_text(float number) {
    std::array<char, 48> printed{};
    for (int digits = 6; digits <= std::numeric_limits<float>::max_digits10; ++digits) {
        std::snprintf(printed.data(), printed.size(), "%.*g", digits, double{number});
        if (std::strtof(printed.data(), nullptr) == number) break;
    }
    // The game's locale decides what was printed for the point, which may even be several bytes.
    std::string text = printed.data();
    const std::size_t point = text.find_first_not_of("0123456789+-e");
    if (point != std::string::npos) return text.replace(point, text.find_first_of("0123456789", point) - point, ".");
    return text.insert(std::min(text.find('e'), text.size()), ".0");
}

std::string scalar_text(Scalar scalar, double number) {
    if (scalar == Scalar::bool_) return number != 0 ? "true" : "false";
    if (scalar == Scalar::float_) return float_text(static_cast<float>(number));
    // GLSL has no negative literals, and this number's magnitude is no int.
    if (number == std::numeric_limits<std::int32_t>::min()) return "-2147483647 - 1";
    return std::to_string(static_cast<std::int64_t>(number)) + (scalar == Scalar::uint_ ? "u" : "");
}

/// C++ writes `0.5` as a double and `4` as an int, and C has only ints for booleans.
bool has_type(const Constant& value, Type type) {
    const auto is_real = [](Scalar scalar) { return scalar == Scalar::float_ || scalar == Scalar::double_; };
    const bool same_kind = is_real(value.type.scalar) == is_real(type.scalar) &&
                           (value.type.scalar != Scalar::bool_ || type.scalar == Scalar::bool_);
    return same_kind && value.type.components() == type.components() &&
           (!value.has_shape || value.type.rows == type.rows);
}

std::pair<double, double> range_of(const pack::DefineInfo& define, Scalar scalar) {
    const auto limits = [&]<class T>(T /*of this type*/) {
        return std::pair<double, double>(std::numeric_limits<T>::lowest(),
                                         define.most.value_or(std::numeric_limits<T>::max()));
    };
    if (scalar == Scalar::float_) return limits(float{});
    if (scalar == Scalar::bool_) return limits(bool{});
    const bool is_count = define.most && !define.usual.starts_with("(-");
    return scalar == Scalar::uint_ || is_count ? limits(std::uint32_t{}) : limits(std::int32_t{});
}

std::string why_unfit(const pack::DefineInfo& define, const Constant& value) {
    const Type type = type_named(define.type);
    if (!has_type(value, type))
        return " must be of type " + std::string(define.type) + ", like its default " + define.usual;
    const auto [least, most] = range_of(define, type.scalar);
    const Scalar shown = type.scalar == Scalar::float_ ? Scalar::float_ : Scalar::int_;
    for (const double given : std::span(value.components).first(type.components())) {
        if (!(std::abs(given) <= std::numeric_limits<float>::max())) return " must be finite, and fit a float";
        const double number = shown == Scalar::float_ ? static_cast<float>(given) : given;
        if (number >= least && number <= most) continue;
        return " must be from " + scalar_text(shown, least) + " to " + scalar_text(shown, most) + ", and is " +
               scalar_text(std::abs(number) < 0x1p63 ? shown : Scalar::float_, number);
    }
    return {};
}

}  // namespace

std::string check_defines(const pack::Reader& reader, const Options& options) {
    for (const pack::RuntimeDefine record : reader.all<pack::RuntimeDefine>()) {
        const pack::DefineInfo define = reader.describe(record);
        const Constant* value = given_value(define.name, options);
        if (const std::string why = value != nullptr ? why_unfit(define, *value) : ""; !why.empty())
            return "run-time define " + std::string(define.name) + why;
    }
    return {};
}

std::string define_text(const pack::DefineInfo& define, const Options& options) {
    const Constant* value = given_value(define.name, options);
    if (value == nullptr) return define.usual;
    const Type type = type_named(define.type);
    std::string text;
    for (const double number : std::span(value->components).first(type.components()))
        text.append(text.empty() ? "" : ", ").append(scalar_text(type.scalar, number));
    if (type.components() > 1) return std::string(define.type) + '(' + text + ')';
    return text.starts_with('-') ? '(' + text + ')' : text;
}

}  // namespace shv::detail
