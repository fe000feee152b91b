#pragma once

#include <cstring>
#include <iterator>
#include <string_view>

#include "shv/handles.hpp"

namespace shv {

struct Access;

namespace detail {

struct LinkedProgram;

constexpr std::uint16_t shape_of(Type type) {
    return static_cast<std::uint16_t>(static_cast<unsigned>(type.scalar) << 8 | type.components());
}

/// What the inline part of `set` needs of one uniform.
struct Entry {
    std::byte* value = nullptr;
    /// The shape of a value that may be compared with `value` and copied there; 0 until the first one has been set.
    std::uint16_t ready_shape = 0;
    bool exists = false;
    std::uint32_t slot = 0;
};

struct EntryTable {
    Entry* entries = nullptr;
    std::uint32_t count = 0;
};

/// Scalars on their way to a uniform. `components` is 0 if it is for the uniform's type to say.
struct Scalars {
    const void* data;
    std::size_t count;
    Scalar scalar;
    std::uint32_t components;
    /// The compiler has checked it against some type of the name, which need not be the one in this program.
    bool is_checked;
};

void changed(EntryTable& table, LinkedProgram* variant, std::uint32_t slot);
bool assign(EntryTable& table, LinkedProgram* variant, AnyUniform uniform, Scalars scalars);
AnyUniform look_up(EntryTable& table, std::string_view name);

template <class Range>
using ElementOf = std::remove_cvref_t<decltype(*std::data(std::declval<const Range&>()))>;

}  // namespace detail

/// The values of one program's uniforms. A value belongs to the program: every variant sees it from its next `use` on,
/// also after a reload or a lost context. Setting a uniform that the program or variant lacks is no error and makes no
/// GL call, and neither does setting the value that it already has.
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
    Values(detail::EntryTable* program, detail::LinkedProgram* variant) : program_(program), variant_(variant) {}

    detail::EntryTable* program_;
    detail::LinkedProgram* variant_;

private:
    template <Value T>
    bool set_one(AnyUniform uniform, const T& value, bool is_checked) const {
        constexpr Type type = ValueTraits<T>::type;
        if (uniform.index >= program_->count) return false;
        const detail::Entry& entry = program_->entries[uniform.index];
        if (type.scalar != Scalar::bool_ && entry.ready_shape == detail::shape_of(type) && uniform.element == 0)
            [[likely]] {
            // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): -0 and NaN must count as what their bits are
            if (std::memcmp(entry.value, &value, sizeof value) == 0) return true;
            std::memcpy(entry.value, &value, sizeof value);
            detail::changed(*program_, variant_, entry.slot);
            return true;
        }
        const std::uint32_t components = ValueTraits<T>::has_shape || is_checked ? type.components() : 0;
        return !entry.exists || detail::assign(*program_, variant_, uniform,
                                               {&value, type.components(), type.scalar, components, is_checked});
    }

    template <class Range>
    bool set_range(AnyUniform uniform, const Range& values, std::uint32_t components, bool is_checked) const {
        constexpr Type type = ValueTraits<detail::ElementOf<Range>>::type;
        return detail::assign(
            *program_, variant_, uniform,
            {std::data(values), std::size(values) * type.components(), type.scalar, components, is_checked});
    }
};

}  // namespace shv
