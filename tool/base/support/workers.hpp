#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace shv::tool {

/// A thread pool whose loops may nest: the caller of a loop always works on it too.
class Workers {
public:
    /// `count` includes the calling thread; 0 means one per core.
    explicit Workers(unsigned count);
    Workers(const Workers&) = delete;
    Workers& operator=(const Workers&) = delete;
    ~Workers();

    /// Runs `body` for each index below `count`. Rethrows the exception of the lowest index that threw.
    void for_each(std::size_t count, std::function<void(std::size_t)> body);

    /// Hands work to an idle thread. It may never run, so it must be only a head start on something done later.
    void offer(std::function<void()> head_start);

private:
    struct Loop;
    void post(const std::shared_ptr<Loop>& loop);
    void serve();
    void run_next(Loop& loop, std::unique_lock<std::mutex>& lock);

    unsigned count_;
    std::mutex mutex_;
    std::condition_variable posted_;
    std::condition_variable finished_;
    std::deque<std::shared_ptr<Loop>> loops_;
    std::vector<std::thread> threads_;
    std::size_t idle_ = 0;
    bool stopping_ = false;
};

}  // namespace shv::tool
