#pragma once

#include <iterator>
#include <string_view>

#include "shv/handles.hpp"
#include "shv/set_inline.h"

namespace shv {

struct Access;

namespace detail {

using Ticket = std::uint64_t;

/// Scalars on their way to a uniform. `components` is 0 if it is for the uniform's type to say.
struct Scalars {
    const void* data;
    std::size_t count;
    Scalar scalar;
    std::uint32_t components;
    /// The compiler has checked it against some type of the name, which need not be the one in this program.
    bool is_checked;
};

bool assign(shv_detail_table& table, Ticket ticket, AnyUniform uniform, Scalars scalars);
AnyUniform look_up(shv_detail_table& table, std::string_view name);

template <class Range>
using ElementOf = std::remove_cvref_t<decltype(*std::data(std::declval<const Range&>()))>;

}  // namespace detail

/// The values of one program's uniforms. A value belongs to the program: every variant sees it from its next `use` on,
/// also after a reload or a lost context. Setting a uniform that the program or variant lacks is no error and makes no
/// GL call, and neither does setting the value that the GL program already has. A handle of another pack and an
/// element past the end of an array are reported to `Options::on_error`, once; the elements that fit are set.
class Values {
public:
    template <Type... Types, ValueOf<Types...> T>
    void set(Uniform<Types...> uniform, const T& value) const {
        set_one(uniform, value, true);
    }

    /// Sets as many elements as `values` has: a span, vector or array.
    template <Type... Types, class Range>
    requires ValueOf<detail::ElementOf<Range>, Types...>
    void set(UniformArray<Types...> uniform, const Range& values) const {
        set_range(uniform, values, ValueTraits<detail::ElementOf<Range>>::type.components(), true);
    }

    /// For data-driven code. Returns false, and tells `Options::on_error` the first time, if no program has the name or
    /// the value does not fit. A name may end in an index: "u_bones[3]".
    template <class T>
    bool set(std::string_view name, const T& value) const {
        return set(detail::look_up(*program_, name), value);
    }

    template <std::same_as<AnyUniform> Handle, class T>
    bool set(Handle uniform, const T& value) const {
        if constexpr (Value<T>) {
            return set_one(uniform, value, false);
        } else {
            using Element = detail::ElementOf<T>;
            static_assert(Value<Element>, "this is no uniform value; see shv::ValueTraits");
            return set_range(uniform, value, ScalarValue<Element> ? 0 : ValueTraits<Element>::type.components(), false);
        }
    }

protected:
    friend class Library;
    friend struct Access;
    Values(shv_detail_table* program, detail::Ticket ticket) : program_(program), ticket_(ticket) {}

    shv_detail_table* program_;
    detail::Ticket ticket_;

private:
    template <Value T>
    bool set_one(AnyUniform uniform, const T& value, bool is_checked) const {
        constexpr Type type = ValueTraits<T>::type;
        const std::uint64_t key = shv_detail_key(uniform.interface_id, uniform.index,
                                                 static_cast<std::uint32_t>(type.scalar), type.components());
        if (uniform.element == 0 && shv_detail_set(program_, ticket_, uniform.index, key, &value, sizeof value) != 0)
            [[likely]] {
            return true;
        }
        return set_slowly(program_, ticket_, uniform.index, uniform.element, uniform.interface_id, value, is_checked);
    }

    /// Out of line and with plain numbers, so that the inline part builds no argument that it does not use.
    template <Value T>
    [[gnu::noinline]] static bool set_slowly(shv_detail_table* program, detail::Ticket ticket, std::uint32_t index,
                                             std::uint32_t element, std::uint32_t interface_id, const T& value,
                                             bool is_checked) {
        constexpr Type type = ValueTraits<T>::type;
        const std::uint32_t components = ValueTraits<T>::has_shape || is_checked ? type.components() : 0;
        return detail::assign(*program, ticket, {index, element, interface_id},
                              {&value, type.components(), type.scalar, components, is_checked});
    }

    template <class Range>
    bool set_range(AnyUniform uniform, const Range& values, std::uint32_t components, bool is_checked) const {
        constexpr Type type = ValueTraits<detail::ElementOf<Range>>::type;
        return detail::assign(
            *program_, ticket_, uniform,
            {std::data(values), std::size(values) * type.components(), type.scalar, components, is_checked});
    }
};

}  // namespace shv
