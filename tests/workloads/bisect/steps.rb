# Defines step_1 to step_40, calls each, and prints which of those named as arguments ZJIT really compiled.
# Exits with 3 when it compiled them all. Run it with --zjit-call-threshold=2.
def compiles
  RubyVM::ZJIT.stats(:compiled_iseq_count).to_i
end

def compiled_by_calls?(name)
  before = compiles
  __send__(name, 1)
  __send__(name, 2)
  __send__(name, 3)
  compiles > before
end

names = (1..40).map { |number| "step_#{number}" }
names.each { |name| eval("def #{name}(value) = value * 2", binding, "steps.rb", 1) }

# The helpers must be compiled, if they are going to be, before anything is measured.
def settle(value) = value
4.times { compiled_by_calls?(:settle) }

compiled = names.select { |name| compiled_by_calls?(name.to_sym) } & ARGV
puts "compiled: #{compiled.join(" ")}"
exit(compiled.size == ARGV.size ? 3 : 0)
