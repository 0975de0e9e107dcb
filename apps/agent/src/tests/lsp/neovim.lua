-- Edits a project as a user would, and writes what Neovim then shows to seen.json.
local seen = {}

local function wait(what, check)
  assert(vim.wait(60000, check, 20), "Waited in vain for " .. what .. ": " .. vim.inspect(vim.diagnostic.get()))
end

local function go(text)
  assert(vim.fn.search("\\V" .. text, "cw") > 0, text)
end

local function ask(method)
  local _, answer = next(vim.lsp.buf_request_sync(0, "textDocument/" .. method, vim.lsp.util.make_position_params(0, "utf-16"), 60000))
  return answer.result
end

local function drivers(buffer)
  return vim.tbl_filter(function(found) return found.source ~= "clangd" end, vim.diagnostic.get(buffer))
end

local function text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), "\n")
end

local function names(list, field)
  return vim.tbl_map(function(item) return item[field] end, list)
end

local function main()
  vim.cmd("edit k.cl")
  local source = vim.api.nvim_get_current_buf()
  wait("the driver", function() return #drivers(source) > 0 end)
  local first = drivers(source)[1]
  seen.first = { source = first.source, message = first.message, text = vim.fn.getline(first.lnum + 1):sub(first.col + 1, first.end_col) }

  go("kinetic")
  vim.lsp.buf.definition()
  wait("the header", function() return vim.fn.expand("%:t") == "energy.h" end)
  local header = vim.api.nvim_get_current_buf()
  seen.definition = vim.fn.getline(".")
  seen.hover = ask("hover").contents.value
  go("mass")
  seen.members = names(ask("completion").items, "label")
  vim.api.nvim_buf_set_lines(header, 0, 0, true, { "#define SCALE 2" })
  wait("the unsaved header to count", function() return #vim.diagnostic.get(source) == 0 end)

  vim.cmd("buffer " .. source)
  go("body);")
  seen.signature = ask("signatureHelp").signatures[1].label
  seen.symbols = names(ask("documentSymbol"), "name")
  go("kinetic")
  vim.lsp.buf.rename("energy")
  wait("the new name", function() return text(source):find("energy(", 1, true) ~= nil end)
  local format = vim.lsp.buf.format or function() vim.lsp.buf.formatting_sync(nil, 60000) end
  format({ timeout_ms = 60000 })
  vim.cmd("wall")
end

local ok, failure = pcall(main)
seen.failure = not ok and failure or nil
vim.fn.writefile({ vim.fn.json_encode(seen) }, "seen.json")
vim.cmd("qall!")
