// The runtime: loads a pack, links the variant for a mask, and sets uniforms without asking GL where they are.
//
// It needs no GL header and defines no GL name. A Library and all that comes from it belong to one GL context (or
// share group) and are used from one thread at a time, with that context current. Nothing throws. A damaged pack is
// refused with a reason.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "shv/constant.hpp"
#include "shv/values.hpp"

namespace shv {

namespace detail {
struct LibraryState;
struct LinkedProgram;
}  // namespace detail

/// A value, or the reason why there is none.
template <class T>
class [[nodiscard]] Result {
public:
    Result(T value) : value_(std::move(value)) {}  // NOLINT(*-explicit-*)
    Result(std::nullopt_t /*no value*/, std::string error) : error_(std::move(error)) {}

    explicit operator bool() const { return value_.has_value(); }
    T& operator*() { return *value_; }
    T* operator->() { return &*value_; }
    const T& operator*() const { return *value_; }
    const T* operator->() const { return &*value_; }
    [[nodiscard]] const std::string& error() const { return error_; }

private:
    std::optional<T> value_;
    std::string error_;
};

/// The game's value for a run-time define, of the type that its default has.
struct Define {
    std::string name;
    Constant value;
};

struct Options {
    /// Where to keep linked programs between runs. Empty for nowhere.
    std::string cache_folder{};
    /// Told once about each unknown name, misfitting value and stale recorded variant. Unset, it is standard error.
    std::function<void(std::string_view message)> on_error{};
    /// A promise that between a `use` and the `set`s on its Variant, only the `use` of some library calls glUseProgram.
    /// It saves the runtime from naming or checking the program in those uploads. Held values need no such promise.
    bool exclusive_binding = false;
    /// Those that are not listed have their default.
    std::vector<Define> defines{};
};

struct BlockInfo {
    std::uint32_t binding;
    std::uint32_t size;  ///< in bytes, with one element of an unsized array
};

/// One variant of a program. It is a pointer and a number, valid as long as its Library; after `reload` or
/// `context_lost`, get it again for drawing. A value that is set on it goes to GL at once.
class Variant : public Values {
public:
    /// Whether it is linked.
    explicit operator bool() const;
    /// The driver is still compiling it.
    [[nodiscard]] bool pending() const;
    /// It is the uber form, which stands in for the variant.
    [[nodiscard]] bool is_uber() const;
    /// Why it is not linked. A driver's messages name the original file and line.
    [[nodiscard]] const std::string& error() const;

    /// Small, above 0, and shared by the masks that give the same text. Sort draws by it.
    [[nodiscard]] std::uint32_t id() const;
    [[nodiscard]] unsigned gl_name() const;

    /// Whether the variant declares the uniform.
    [[nodiscard]] bool has(AnyUniform uniform) const;
    [[nodiscard]] bool has(std::string_view uniform) const { return has(detail::look_up(*program_, uniform)); }

    /// Each gives -1 for what the variant lacks. A sampler's unit is the one that the game has set, if it has.
    [[nodiscard]] int unit(AnyUniform sampler) const;
    [[nodiscard]] int unit(std::string_view sampler) const { return unit(detail::look_up(*program_, sampler)); }
    [[nodiscard]] int attribute(std::string_view name) const;
    [[nodiscard]] int output(std::string_view name) const;
    [[nodiscard]] int offset(std::string_view block, std::string_view member) const;
    [[nodiscard]] std::optional<BlockInfo> block(std::string_view name) const;

private:
    friend class Library;
    friend struct Access;
    Variant(shv_detail_table* program, detail::Ticket ticket) : Values(program, ticket) {}
    [[nodiscard]] const detail::LinkedProgram& linked() const;
};

class Library {
public:
    using Loader = void* (*)(const char* name);
    using WarmUpDraw = std::function<void(Program program, Mask mask, const Variant& variant)>;

    /// Copies the pack, and looks up GL functions and extensions. It compiles nothing.
    static Result<Library> create(Bytes pack, Loader loader, Options options = {});

    /// The same for a loader that returns a function pointer, as glfwGetProcAddress and eglGetProcAddress do.
    static Result<Library> create(Bytes pack, void (*(*loader)(const char*))(), Options options = {});

    Library(Library&& other) noexcept;
    Library& operator=(Library&& other) noexcept;
    /// Deletes its GL programs. If the context has gone already, call `context_lost` first.
    ~Library();

    /// What is set on the result makes no GL call, and waits for the program's next `use`. The result may be kept and
    /// used for any number of draws.
    Values hold(Program program) { return {values(program).program_, SHV_DETAIL_HELD}; }

    /// Links the variant if need be, binds it, and sends it the values and dynamic bits that its GL program lacks.
    /// While the driver compiles a variant with constant effects, this binds the uber form if that is ready.
    Variant use(Program program, Mask mask);

    /// Calls `set_values(hold(program))`, and then `use`.
    template <class SetValues>
    Variant use(Program program, Mask mask, const SetValues& set_values) {
        const Values values = hold(program);
        set_values(values);
        return use(program, mask);
    }

    /// Like `use`, but does not wait for the driver: if the result is `pending()`, nothing was bound.
    Variant try_use(Program program, Mask mask);

    /// Like `use`, but always with the uber form if the program has one.
    Variant use_uber(Program program, Mask mask);

    /// Links the variant if need be, and binds nothing.
    Variant find(Program program, Mask mask);

    /// Starts the driver on the variant, and neither waits nor binds.
    Variant prepare(Program program, Mask mask);

    /// Like `hold`, but a value also goes at once to the variant that was used last.
    Values values(Program program);

    /// By name. An unknown one gives a handle that is false, and is reported once.
    Program program(std::string_view name);
    AnyUniform uniform(std::string_view name);
    /// Reads "SKIN,LIGHTS=2" or a number.
    [[nodiscard]] Result<Mask> mask(std::string_view text) const;
    /// The same with a program's own effects too.
    [[nodiscard]] Result<Mask> mask(Program program, std::string_view text) const;

    /// Which of the project's targets the program uses on this context; empty if it lists none.
    [[nodiscard]] std::string_view target(Program program) const;

    /// The masks that `use` and `try_use` have been given so far, as text to keep for `queue_warm_up` or `--masks`. It
    /// leaves out the bits that a program ignores, and the masks that the present pack does not have.
    [[nodiscard]] std::string recorded() const;
    /// Lines that no longer name a variant are reported and skipped.
    void queue_warm_up(std::string_view recorded);
    /// Links queued variants until `budget` has passed, and returns how many are left. Call it once a frame.
    ///
    /// Drivers finish compiling at a program's first draw, so each variant is drawn too: by `draw`, which is called
    /// with the variant bound, or else by a draw that changes no pixel and no state.
    std::size_t warm_up(std::chrono::microseconds budget, const WarmUpDraw& draw = {});

    /// Changes to a new build of the project, and returns how many linked variants changed. It links those at once; if
    /// the pack is damaged, an effect has moved since the pack that `create` was given, or the driver refuses a
    /// variant, nothing changes.
    Result<std::size_t> reload(Bytes pack);

    /// Forgets the GL programs without deleting them. The next `use` links again, in the context that is then current.
    void context_lost();

private:
    friend struct Access;
    explicit Library(std::unique_ptr<detail::LibraryState> state);
    static Result<Library> open(Bytes pack, std::function<void*(const char*)> loader, Options options);

    std::unique_ptr<detail::LibraryState> state_;
};

}  // namespace shv
