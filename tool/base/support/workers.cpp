#include "base/support/workers.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include "base/support/heap.hpp"

namespace shv::tool {

struct Workers::Loop {
    std::function<void(std::size_t)> body;
    std::size_t count = 0;
    std::size_t next = 0;
    std::size_t done = 0;
    std::exception_ptr error;
    std::size_t error_index = 0;
};

Workers::Workers(unsigned count) : count_(count != 0 ? count : std::max(1U, std::thread::hardware_concurrency())) {}

Workers::~Workers() {
    {
        const std::lock_guard lock(mutex_);
        stopping_ = true;
    }
    posted_.notify_all();
    for (std::thread& thread : threads_) thread.join();
}

void Workers::for_each(std::size_t count, std::function<void(std::size_t)> body) {
    const auto loop = std::make_shared<Loop>();
    loop->body = std::move(body);
    loop->count = count;
    std::unique_lock lock(mutex_);
    if (count > 1) post(loop);
    while (loop->next < count) run_next(*loop, lock);
    finished_.wait(lock, [&] { return loop->done == count; });
    if (loop->error) std::rethrow_exception(std::exchange(loop->error, nullptr));
}

void Workers::offer(std::function<void()> head_start) {
    const auto loop = std::make_shared<Loop>();
    loop->body = [work = std::move(head_start)](std::size_t) { work(); };
    loop->count = 1;
    const std::lock_guard lock(mutex_);
    post(loop);
}

void Workers::post(const std::shared_ptr<Loop>& loop) {
    if (count_ == 1) return;
    loops_.push_back(loop);
    // Threads start on demand, so that a small build on a large machine does not pay for all of them.
    for (std::size_t ready = idle_; ready < loop->count && threads_.size() + 1 < count_; ++ready) {
        threads_.emplace_back([this] { serve(); });
    }
    posted_.notify_all();
}

void Workers::serve() {
    prepare_heap();
    std::unique_lock lock(mutex_);
    while (!stopping_) {
        if (loops_.empty()) {
            ++idle_;
            posted_.wait(lock);
            --idle_;
        } else if (const std::shared_ptr<Loop> loop = loops_.front(); loop->next == loop->count) {
            loops_.pop_front();
        } else {
            run_next(*loop, lock);
        }
    }
}

void Workers::run_next(Loop& loop, std::unique_lock<std::mutex>& lock) {
    const std::size_t index = loop.next++;
    lock.unlock();
    std::exception_ptr error;
    try {
        loop.body(index);
    } catch (...) {
        error = std::current_exception();
    }
    lock.lock();
    if (error && (!loop.error || index < loop.error_index)) {
        loop.error = error;
        loop.error_index = index;
    }
    if (++loop.done == loop.count) finished_.notify_all();
}

}  // namespace shv::tool
