// draw_vulkan VERTEX.spv FRAGMENT.spv POSITION_LOCATION [SET BINDING FILE]...
// Draws a full-screen triangle into one pixel on lavapipe, and prints it. Each file is a uniform buffer's bytes.
// The process ends at once, so nothing is destroyed.
#include <array>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <iterator>
#include <stdexcept>
#include <string>
#include <vector>

#include <vulkan/vulkan.h>

namespace {

constexpr VkFormat colour_format = VK_FORMAT_R32G32B32A32_SFLOAT;
constexpr std::uint32_t set_count = 4;

void check(VkResult result) {
    if (result != VK_SUCCESS) throw std::runtime_error("Vulkan error " + std::to_string(result));
}

std::vector<char> read(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

template <class Info, class Handle>
Handle create(VkDevice device, VkResult (*function)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
              const Info& info) {
    Handle handle{};
    check(function(device, &info, nullptr, &handle));
    return handle;
}

VkDevice open_software_device() {
    const VkInstanceCreateInfo instance_info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
    VkInstance instance{};
    check(vkCreateInstance(&instance_info, nullptr, &instance));
    std::array<VkPhysicalDevice, 16> all{};
    std::uint32_t count = all.size();
    check(vkEnumeratePhysicalDevices(instance, &count, all.data()));
    for (std::uint32_t i = 0; i < count; ++i) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(all[i], &properties);
        if (properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU) continue;
        const float priority = 1;
        const VkDeviceQueueCreateInfo queue{
            .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
        const VkDeviceCreateInfo info{
            .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue};
        VkDevice device{};
        check(vkCreateDevice(all[i], &info, nullptr, &device));
        return device;
    }
    throw std::runtime_error("no lavapipe: install mesa-vulkan-drivers");
}

class Drawing {
public:
    explicit Drawing(const std::vector<std::string>& arguments) {
        make_target();
        make_descriptors({arguments.begin() + 3, arguments.end()});
        make_pipeline(arguments[0], arguments[1], static_cast<std::uint32_t>(std::stoul(arguments[2])));
    }

    std::array<float, 4> draw() {
        VkCommandPool pool =
            create(device_, vkCreateCommandPool, {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO});
        const VkCommandBufferAllocateInfo wanted{
            .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1};
        VkCommandBuffer commands{};
        check(vkAllocateCommandBuffers(device_, &wanted, &commands));
        const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
        const VkRenderPassBeginInfo pass{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                         .renderPass = pass_,
                                         .framebuffer = framebuffer_,
                                         .renderArea = {{}, {1, 1}}};
        const std::array corners{-1.F, -1.F, 3.F, -1.F, -1.F, 3.F};
        VkBuffer vertices = buffer(corners.data(), sizeof corners);
        const VkDeviceSize start = 0;
        check(vkBeginCommandBuffer(commands, &begin));
        vkCmdBeginRenderPass(commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_);
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 0, set_count, sets_.data(), 0,
                                nullptr);
        vkCmdBindVertexBuffers(commands, 0, 1, &vertices, &start);
        vkCmdDraw(commands, 3, 1, 0, 0);
        vkCmdEndRenderPass(commands);
        check(vkEndCommandBuffer(commands));
        VkQueue queue{};
        vkGetDeviceQueue(device_, 0, 0, &queue);
        const VkSubmitInfo submit{
            .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
        check(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
        check(vkQueueWaitIdle(queue));
        std::array<float, 4> pixel{};
        std::memcpy(pixel.data(), target_bytes_, sizeof pixel);
        return pixel;
    }

private:
    /// lavapipe has one type of memory, which the host can see.
    VkDeviceMemory allocate(void*& mapped) {
        VkDeviceMemory memory = create(device_, vkAllocateMemory,
                                       {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = 1U << 16});
        check(vkMapMemory(device_, memory, 0, VK_WHOLE_SIZE, 0, &mapped));
        return memory;
    }

    VkBuffer buffer(const void* data, std::size_t size) {
        VkBuffer made = create(device_, vkCreateBuffer,
                               {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                .size = size,
                                .usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT});
        void* mapped = nullptr;
        check(vkBindBufferMemory(device_, made, allocate(mapped), 0));
        std::memcpy(mapped, data, size);
        return made;
    }

    void make_target() {
        VkImage image = create(device_, vkCreateImage,
                               {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                .imageType = VK_IMAGE_TYPE_2D,
                                .format = colour_format,
                                .extent = {1, 1, 1},
                                .mipLevels = 1,
                                .arrayLayers = 1,
                                .samples = VK_SAMPLE_COUNT_1_BIT,
                                .tiling = VK_IMAGE_TILING_LINEAR,
                                .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT});
        check(vkBindImageMemory(device_, image, allocate(target_bytes_), 0));
        VkImageView view = create(device_, vkCreateImageView,
                                  {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                   .image = image,
                                   .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                   .format = colour_format,
                                   .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}});
        const VkAttachmentDescription attachment{.format = colour_format,
                                                 .samples = VK_SAMPLE_COUNT_1_BIT,
                                                 .loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                                 .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
        const VkAttachmentReference reference{0, VK_IMAGE_LAYOUT_GENERAL};
        const VkSubpassDescription subpass{.colorAttachmentCount = 1, .pColorAttachments = &reference};
        pass_ = create(device_, vkCreateRenderPass,
                       {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                        .attachmentCount = 1,
                        .pAttachments = &attachment,
                        .subpassCount = 1,
                        .pSubpasses = &subpass});
        framebuffer_ = create(device_, vkCreateFramebuffer,
                              {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                               .renderPass = pass_,
                               .attachmentCount = 1,
                               .pAttachments = &view,
                               .width = 1,
                               .height = 1,
                               .layers = 1});
    }

    void make_descriptors(const std::vector<std::string>& triples) {
        const auto number = [&](std::size_t at) { return static_cast<std::uint32_t>(std::stoul(triples[at])); };
        std::array<VkDescriptorSetLayout, set_count> layouts{};
        for (std::uint32_t set = 0; set < set_count; ++set) {
            std::vector<VkDescriptorSetLayoutBinding> bindings;
            for (std::size_t at = 0; at < triples.size(); at += 3) {
                if (number(at) == set)
                    bindings.push_back(
                        {number(at + 1), VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_ALL_GRAPHICS, nullptr});
            }
            layouts[set] = create(device_, vkCreateDescriptorSetLayout,
                                  {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                   .bindingCount = static_cast<std::uint32_t>(bindings.size()),
                                   .pBindings = bindings.data()});
        }
        layout_ = create(device_, vkCreatePipelineLayout,
                         {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                          .setLayoutCount = set_count,
                          .pSetLayouts = layouts.data()});
        const VkDescriptorPoolSize room{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 16};
        VkDescriptorPool pool = create(device_, vkCreateDescriptorPool,
                                       {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                        .maxSets = set_count,
                                        .poolSizeCount = 1,
                                        .pPoolSizes = &room});
        const VkDescriptorSetAllocateInfo wanted{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                                 .descriptorPool = pool,
                                                 .descriptorSetCount = set_count,
                                                 .pSetLayouts = layouts.data()};
        check(vkAllocateDescriptorSets(device_, &wanted, sets_.data()));
        for (std::size_t at = 0; at < triples.size(); at += 3) {
            const std::vector<char> bytes = read(triples[at + 2]);
            const VkDescriptorBufferInfo contents{buffer(bytes.data(), bytes.size()), 0, VK_WHOLE_SIZE};
            const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                             .dstSet = sets_.at(number(at)),
                                             .dstBinding = number(at + 1),
                                             .descriptorCount = 1,
                                             .descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                                             .pBufferInfo = &contents};
            vkUpdateDescriptorSets(device_, 1, &write, 0, nullptr);
        }
    }

    VkPipelineShaderStageCreateInfo stage(const std::string& path, VkShaderStageFlagBits kind) {
        const std::vector<char> code = read(path);
        VkShaderModule module = create(device_, vkCreateShaderModule,
                                       {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                        .codeSize = code.size(),
                                        .pCode = reinterpret_cast<const std::uint32_t*>(code.data())});
        return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = kind,
                .module = module,
                .pName = "main"};
    }

    void make_pipeline(const std::string& vertex, const std::string& fragment, std::uint32_t position) {
        const std::array stages{stage(vertex, VK_SHADER_STAGE_VERTEX_BIT),
                                stage(fragment, VK_SHADER_STAGE_FRAGMENT_BIT)};
        const VkVertexInputBindingDescription binding{0, 2 * sizeof(float), VK_VERTEX_INPUT_RATE_VERTEX};
        const VkVertexInputAttributeDescription attribute{position, 0, VK_FORMAT_R32G32_SFLOAT, 0};
        const VkPipelineVertexInputStateCreateInfo input{
            VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, nullptr, 0, 1, &binding, 1, &attribute};
        const VkPipelineInputAssemblyStateCreateInfo assembly{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
            .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
        const VkViewport viewport{0, 0, 1, 1, 0, 1};
        const VkRect2D scissor{{}, {1, 1}};
        const VkPipelineViewportStateCreateInfo view{
            VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &viewport, 1, &scissor};
        const VkPipelineRasterizationStateCreateInfo raster{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
        const VkPipelineMultisampleStateCreateInfo samples{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
            .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
        const VkPipelineColorBlendAttachmentState channels{.colorWriteMask = 0xF};
        const VkPipelineColorBlendStateCreateInfo blend{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
            .attachmentCount = 1,
            .pAttachments = &channels};
        const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                                .stageCount = stages.size(),
                                                .pStages = stages.data(),
                                                .pVertexInputState = &input,
                                                .pInputAssemblyState = &assembly,
                                                .pViewportState = &view,
                                                .pRasterizationState = &raster,
                                                .pMultisampleState = &samples,
                                                .pColorBlendState = &blend,
                                                .layout = layout_,
                                                .renderPass = pass_};
        check(vkCreateGraphicsPipelines(device_, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline_));
    }

    VkDevice device_ = open_software_device();
    void* target_bytes_ = nullptr;
    VkRenderPass pass_{};
    VkFramebuffer framebuffer_{};
    VkPipelineLayout layout_{};
    std::array<VkDescriptorSet, set_count> sets_{};
    VkPipeline pipeline_{};
};

}  // namespace

int main(int argc, char** argv) try {
    if (argc < 4 || argc % 3 != 1)
        throw std::runtime_error("usage: draw_vulkan VERTEX FRAGMENT LOCATION [SET BINDING FILE]...");
    for (const float channel : Drawing({argv + 1, argv + argc}).draw())
        std::printf("%g ", static_cast<double>(channel));
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
